import shutil

import pytest

from analysis.audio.folders import Found, find_takes
from analysis.errors import EarpanelError
from annotate.archive.clip_import import import_clips
from annotate.archive.study_file import create_study
from annotate.archive.vote_import import import_votes
from annotate.jobs.models import Job
from annotate.listening.table import vote_table
from annotate.studies.intake import intake_counts, intake_faults
from annotate.studies.models import Study
from tests.choir_study import STUDY_FILE, work, write_choir


@pytest.fixture
def folder(db, tmp_path):
    return write_choir(tmp_path / "files").parent


def edited(folder, old="", new="", encoding="utf-8"):
    (folder / "study.toml").write_text(STUDY_FILE.replace(old, new), encoding=encoding)
    return folder / "study.toml"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_study_file_as_notepad_saves_it_with_clips_in_a_zip(folder, encoding):
    shutil.make_archive(folder / "Canción", "zip", folder / "takes")
    study = create_study(edited(folder, '"takes"', '"Canción.zip"', encoding))
    assert study.clips.get(name="take01").metadata == {"voice": "=alto"}
    assert len(vote_table(study.asked)) == 108


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Choir"', "“Choir”", "line 2.*straight quotes"),
        ("clips =", "clipps =", "Did you mean clips"),
        ('"takes"', '"tapes"', "clips: “tapes” is not at"),
        ('"good", "bad"', '"fine", "bad"', "votes.csv, line 2: “good”"),
    ],
)
def test_a_fault_is_named_and_leaves_nothing_behind(folder, old, new, cause):
    with pytest.raises(EarpanelError, match=cause):
        create_study(edited(folder, old, new))
    assert not Study.objects.exists()


def test_an_unusable_file_is_named_and_the_rest_go_in(folder):
    for path in sorted((folder / "takes").iterdir())[2:]:
        path.unlink()
    (folder / "takes" / "broken.mp3").write_text("no sound here")
    study = create_study(edited(folder))
    work("intake")
    assert intake_counts(study) == {"total": 3, "ready": 2, "waiting": 0, "failed": 1}
    assert intake_faults(study)[0].startswith("broken.mp3: this is not audio")
    assert any("96 votes on clips that are not in the study" in note for note in study.notes)


@pytest.mark.parametrize("table_first", [True, False])
def test_recordings_and_their_table_may_come_in_either_order(make_study, folder, table_first):
    study = make_study(clips=0)
    (empty := folder / "empty").mkdir()
    steps = [(find_takes(folder / "takes"), None), (find_takes(empty), folder / "clips.csv")]
    for found, table in steps[::-1] if table_first else steps:
        import_clips(study, found, table, confined=True)
    assert study.clips.get(name="take07").performer == "singer7"
    assert study.clips.count() == 18


def test_only_an_unusable_clip_gives_way_to_another_recording_of_its_name(make_study, folder):
    study, takes = make_study(clips=0), folder / "takes"
    import_clips(study, find_takes(takes), confined=True)
    Job.objects.filter(clip__name="take01").update(state="failed", error="It is damaged.")
    before = dict(study.clips.values_list("name", "original"))
    for name in ("take00", "take01"):
        shutil.copy(takes / "take05.f0", takes / f"{name}.f0")
    notes = import_clips(study, find_takes(takes), confined=True)
    after = dict(study.clips.values_list("name", "original"))
    assert after == before | {"take01": before["take05"]}
    assert any(note.startswith("take00.f0: left out") for note in notes)


def test_with_adaptive_stopping_imported_votes_keep_the_order_of_the_file(make_study, tmp_path):
    stopping = {"stopping": {"adaptive": True}}
    study = make_study(clips={"a": {}, "b": {}}, votes_per_clip=5, more=stopping)
    (tmp_path / "v.csv").write_text(
        "clip,rater,label,order\na,x,good,7\na,y,bad,1\nb,x,bad,3\nb,y,good,2\n"
    )
    import_votes(study, tmp_path / "v.csv", name="v.csv")
    stored = vote_table(study.asked)[["clip", "rater", "order"]].to_numpy().tolist()
    assert stored == [["a", "x", 2], ["a", "y", 1], ["b", "x", 1], ["b", "y", 2]]


def test_a_table_cannot_cut_a_clip_anew_once_it_has_votes(make_study, folder):
    study = make_study(clips=0)
    import_clips(study, find_takes(folder / "takes"), confined=True)
    (folder / "one.csv").write_text("clip,rater,label\ntake00,r,good")
    import_votes(study, folder / "one.csv", name="one.csv")
    (folder / "cut.csv").write_text("clip,end\ntake00,2\ntake01,2")
    import_clips(study, Found({}, [], []), folder / "cut.csv", confined=True)
    assert list(study.clips.filter(end=2).values_list("name", flat=True)) == ["take01"]
