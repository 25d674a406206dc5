"""What a study file names besides recordings: questionnaires, images and webMUSHRA's results."""

import io

import numpy as np
import pytest
import soundfile
from django.core.files.storage import default_storage
from PIL import Image

from analysis.audio.folders import Found
from analysis.errors import EarpanelError
from annotate.archive.clip_import import import_clips
from annotate.archive.study_file import create_and_take_in, create_study
from annotate.listening.rater_table import rater_rows
from annotate.listening.table import vote_table


@pytest.fixture
def study_file(db, tmp_path):
    def write(text, clips=("a",)):
        noise = np.random.default_rng(0).normal(0, 0.1, 22_050)
        for name in clips:
            (tmp_path / "audio" / name).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(tmp_path / "audio" / f"{name}.wav", noise, 44_100)
        (tmp_path / "study.toml").write_text(f'ready_made = "tuning"\nclips = "audio"\n{text}')
        return tmp_path / "study.toml"

    return write


def test_a_questionnaires_file_becomes_its_items(study_file, tmp_path):
    path = study_file('[questionnaire]\nfile = "items.csv"')
    with pytest.raises(EarpanelError, match=r"questionnaire > file: “items.csv” is not at"):
        create_study(path)
    rows = "name,prompt,options,subscale,reverse\nbored,I am bored.,1|2|3,zeal,yes\n"
    (tmp_path / "items.csv").write_text(rows)
    (item,) = create_study(path).items_of("questionnaire")
    assert (item["options"], item["subscale"], item["reverse"]) == (["1", "2", "3"], "zeal", True)


@pytest.mark.django_db(transaction=True)
def test_an_image_is_served_upright_and_untagged_and_a_bad_one_is_named(
    study_file, tmp_path, client, listener
):
    path = study_file('clip_table = "clips.csv"\nbeside = { image = "picture" }', clips="ab")
    tags = Image.Exif()
    tags.update({0x0112: 6, 0x010E: "secret"})
    Image.new("RGB", (40, 20)).save(tmp_path / "audio" / "Song.JPG", exif=tags)
    (tmp_path / "broken.png").write_text("no picture")
    (tmp_path / "clips.csv").write_text("clip,picture\na,song\nb,broken.png\n")
    study = create_and_take_in(path, opened=True)
    assert "broken.png: it cannot be read as a PNG or JPEG image." in study.notes
    (image,) = [each["image"] for each in listener(study).reply["trials"] if "image" in each]
    served = client.get(image["url"]).getvalue()
    assert Image.open(io.BytesIO(served)).size == (20, 40)
    assert b"secret" not in served


def test_images_may_come_before_the_table_that_names_them(study_file, tmp_path):
    path = study_file('beside = { image = "picture" }', clips="abc")
    for folder, width in (("high", 10), ("low", 20)):
        (tmp_path / "audio" / folder).mkdir()
        Image.new("RGB", (width, 5)).save(tmp_path / "audio" / folder / "song.png")
    study = create_study(path)
    (tmp_path / "t.csv").write_text("clip,picture\na,high/song.png\nb,Low\\Song\nc,song\n")
    notes = import_clips(study, Found({}, [], []), tmp_path / "t.csv", confined=True)
    *named, unclear = study.clips.order_by("name").values_list("image", flat=True)
    assert [Image.open(default_storage.open(image)).width for image in named] == [10, 20]
    assert not unclear
    assert "Several images are called “song”. Name its folder too." in notes


def test_a_later_upload_never_swaps_images_whose_paths_end_alike(study_file, tmp_path):
    path = study_file('clip_table = "t.csv"\nbeside = { image = "picture" }', clips="ab")
    for folder, width in (("high", 10), ("low", 20)):
        (tmp_path / "audio" / folder / "x").mkdir(parents=True)
        Image.new("RGB", (width, 5)).save(tmp_path / "audio" / folder / "x" / "song.png")
    (tmp_path / "t.csv").write_text("clip,picture\na,high/x/song.png\nb,low/x/song.png\n")
    study = create_study(path)
    import_clips(study, Found({}, [], []), tmp_path / "t.csv", confined=True)
    images = study.clips.order_by("name").values_list("image", flat=True)
    assert [Image.open(default_storage.open(image)).width for image in images] == [10, 20]


def test_a_table_of_raters_gives_their_answers_and_exclusions(study_file, tmp_path):
    path = study_file(
        'votes = "votes.csv"\nrater_table = "raters.csv"\n[questionnaire]\nitems = ['
        '{ name = "years", prompt = "?", kind = "number" },'
        '{ name = "sings", prompt = "?", options = ["yes", "no"] }]'
    )
    (tmp_path / "votes.csv").write_text("clip,rater,label\na,007,good\na,Bo,bad\n")
    table = "Rater;Years;Sings;Excluded;Hat\n007;2,5;Yes ;;red\nBo;;no;asleep;\nCy;1;no;;\n"
    (tmp_path / "raters.csv").write_text(table)
    study = create_study(path)
    assert [(r["rater"], r["years"], r["sings"], r["excluded"]) for r in rater_rows(study)] == [
        ("007", "2.5", "yes", ""),
        ("Bo", None, "no", "asleep"),
    ]
    assert "raters.csv: left out 1 rater with no votes: “Cy”." in study.notes
    assert "raters.csv: left out “Hat”, which no questionnaire of the study asks." in study.notes
    for row, cause in (("Bo;;maybe", "“sings” needs one of"), ("007;3;no", "“007” already has")):
        (tmp_path / "raters.csv").write_text(f"rater;years;sings\n007;1;yes\n{row}\n")
        with pytest.raises(EarpanelError, match=f"raters.csv, line 3: {cause}"):
            create_study(path)


def test_webmushras_results_fill_places_in_a_mushra_study(study_file, tmp_path):
    scores = {"reference": 100, "codec": 70, "anchor35": 10, "anchor70": 40}
    rows = "".join(f"t,u,aria,{version},{score},5,\n" for version, score in scores.items())
    columns = "session_test_id,session_uuid,trial_id,rating_stimulus,rating_score,rating_time"
    (tmp_path / "mushra.csv").write_text(f"{columns},rating_comment\n{rows}")
    text = 'votes = "mushra.csv"\nquestions = [{ name = "q", prompt = "?", kind = "mushra" }]'
    clips = [f"{item}/{version}" for item in ("aria", "lied") for version in ("reference", "codec")]
    study = create_study(study_file(text, clips))
    table = vote_table(study.asked)
    assert dict(zip(table["condition"], table["label"].astype(int), strict=True)) == scores
    assert study.groups.get(name="imported").tallies.filter(taken=1).count() == 1
