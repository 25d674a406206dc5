import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.archive.models import Upload
from annotate.listening.table import vote_table
from annotate.studies.models import Study
from tests.annotate.cast import cast_of, do_jobs, logged, text_file, tone

STUDY_FILE = 'ready_made = "tuning"\ntitle = "Brought"\nclips = "{}"\n'
VOTES = "clip,rater,label\na,r1,good\n"


@pytest.fixture
def cast(make_study):
    return cast_of(make_study(clips=0))


def zipped(name, files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as inside:
        for path, file in files.items():
            inside.writestr(path, file.read())
    return SimpleUploadedFile(name, archive.getvalue())


def send(person, **form):
    upload = person.api("post", "uploads/", form=form).json()
    do_jobs("upload", "intake")
    return person.api("get", f"/uploads/{upload['id']}/").json()


def names(study):
    return sorted(study.clips.values_list("name", flat=True))


def test_batches_make_one_upload_and_a_resent_batch_adds_nothing(cast):
    def batch(**form):
        return cast.editor.page("files/upload/", form).json()["upload"]

    upload = batch(files=[tone("a.wav")], more="true")
    for _ in range(2):
        batch(files=[tone("b.wav", 330)], more="true", upload=upload)
    assert Upload.objects.get().job is None
    assert batch(upload=upload) == batch(upload=upload) == upload
    do_jobs("upload", "intake")
    assert names(cast.study) == ["a", "b"]
    assert logged(cast.study) == ["editor uploaded a.wav, b.wav"]
    assert "2 clips are ready" in cast.editor.page("files/").text
    assert default_storage.listdir(f"uploads/{Upload.objects.get().folder}")[1] == []


def test_nobody_adds_to_anothers_upload(cast):
    upload = send(cast.editor, files=[tone("a.wav")], more="true")["id"]
    assert cast.owner.api("post", "uploads/", form={"upload": upload}).status_code == 400
    assert cast.viewer.api("get", f"/uploads/{upload}/").status_code == 404


def test_folders_tell_equal_names_apart_and_no_path_leaves_the_upload(cast):
    files = [tone("song.wav", hz) for hz in (220, 330, 440)]
    send(cast.editor, files=files, paths=["alto/song.wav", "tenor/song.wav", "/../../up.wav"])
    assert names(cast.study) == ["alto/song.wav", "tenor/song.wav", "up"]


def test_a_zip_brings_its_clip_table_but_its_votes_wait_to_be_asked_for(cast):
    tables = {"clips.csv": "clip,performer\na,Ana\n", "votes.csv": VOTES}
    inside = {"audio/a.wav": tone("a")} | {name: text_file(name, t) for name, t in tables.items()}
    notes = send(cast.editor, files=[zipped("all.zip", inside)])["notes"]
    assert cast.study.clips.get().performer == "Ana"
    assert vote_table(cast.study.asked).empty
    assert "add it under “Earlier votes”" in notes[-1]


def test_votes_are_added_to_the_clips_that_came_before(cast):
    send(cast.editor, files=[tone("a.wav")])
    assert "took in 1 vote" in send(cast.editor, votes=[text_file("v.csv", VOTES)])["notes"][0]
    assert vote_table(cast.study.asked)["label"].tolist() == ["good"]


def test_a_broken_file_is_named_and_can_be_removed_while_the_rest_go_in(cast):
    send(cast.editor, files=[tone("a.wav"), text_file("broken.wav", "not sound")])
    page = cast.editor.page("files/").text
    assert "1 clip is ready, and 1 cannot be used" in page
    assert 'class="trouble">broken.wav' in page
    original = cast.study.clips.get(name="broken").original
    cast.editor.page("files/unusable/remove/", {})
    assert names(cast.study) == ["a"]
    assert not default_storage.exists(original)


def test_a_clip_added_to_a_running_study_is_rated_and_then_stays(cast, listener):
    send(cast.editor, files=[tone("a.wav")])
    listener(cast.study).answer()
    refusal = cast.editor.api("delete", f"clips/{cast.study.clips.get().pk}/")
    assert "so it stays" in refusal.json()["detail"]
    assert default_storage.exists(cast.study.clips.get().original)


def test_an_empty_upload_is_refused(cast):
    assert "No file" in cast.editor.page("files/upload/", {}).json()["detail"]


@pytest.mark.parametrize("form", ["zip", "folder", "beside a zip"])
def test_a_study_file_makes_a_study(cast, form):
    study_file = text_file("s.toml", STUDY_FILE.format("a.zip" if "beside" in form else "audio"))
    inside = {"mine/s.toml": study_file, "mine/audio/a.wav": tone("a.wav")}
    if form == "zip":
        sent = {"files": [zipped("mine.zip", inside)]}
    elif form == "folder":
        sent = {"files": list(inside.values()), "paths": list(inside)}
    else:
        sent = {"files": [study_file, zipped("a.zip", {"a.wav": tone("a.wav")})]}
    onward = cast.outsider.page("/new/upload/", sent).json()["onward"]
    do_jobs("upload")
    assert cast.outsider.page(onward).url == "/studies/brought/files/"
    assert cast.owner.page(onward).status_code == 404
    assert names(Study.objects.get(slug="brought")) == ["a"]


def test_a_study_file_that_names_what_was_not_sent_makes_nothing(cast):
    sent = {"files": [text_file("s.toml", STUDY_FILE.format("audio"))]}
    onward = cast.owner.page("/new/upload/", sent).json()["onward"]
    do_jobs("upload")
    assert "“audio” is not in the upload" in cast.owner.page(onward).text
    assert Study.objects.count() == 1
