import pytest

from analysis.audio.clip_specs import ClipSpec, list_clips
from analysis.audio.folders import find_takes
from analysis.errors import EarpanelError


@pytest.fixture
def folder(tmp_path):
    def make(*names):
        for name in names:
            (file := tmp_path / "study" / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text("0.00,220\n0.01,220\n")
        return tmp_path / "study"

    return make


def clips(root, table, **options):
    (root / "clips.csv").write_text(table)
    return list_clips(find_takes(root), root / "clips.csv", **options)


def test_takes_are_found_at_any_depth_and_litter_is_not(folder):
    root = folder("a.WAV", "deep/er/b.v2.txt", "s.mid", "._a.WAV", "__MACOSX/c.wav", ".git/d.wav")
    folder("a.f0.csv", "photo.jpg")
    (root / "votes.csv").write_text("clip,rater,label\n1,2,3\n2,2,4\n")
    found = find_takes(root)
    assert found.takes == {"a": root / "a.WAV", "b.v2": root / "deep/er/b.v2.txt"}
    assert found.scores == [root / "s.mid"]
    assert [file.name for file in found.others] == ["a.f0.csv", "photo.jpg", "votes.csv"]


def test_files_that_share_a_stem_stay_apart_and_one_named_twice_is_one(folder):
    root = folder("alto/song.wav", "bass/Song.wav", "x.mp3", "x.wav", "y.wav")
    names = ["x.mp3", "x.wav", "y", "alto/song.wav", "bass/Song.wav"]
    assert list(find_takes(root, root / "y.wav").takes) == names


def test_a_row_gives_all_that_a_clip_may_have(folder):
    root = folder("audio/long.wav", "scores/s.mid")
    listing = clips(
        root,
        "Clip;File;Start;End;Performer;Score;Part;Min Hz;pitch_method;Room\n"
        "verse;long.wav;1,5;1:03.5;NA;scores\\S.MID;Alto;80 Hz;pYIN;007\n"
        "chorus;audio/long;70;;Ana;;;;;\n",
    )
    file, pitch = root / "audio/long.wav", {"method": "pyin", "min_hz": 80}
    score = root / "scores/s.mid"
    assert listing.clips == [
        ClipSpec("verse", file, 1.5, 63.5, "NA", score, "", "Alto", pitch, {"Room": "007"}),
        ClipSpec("chorus", file, 70, None, "Ana", metadata={"Room": ""}),
    ]
    assert listing.notes == []


def test_what_does_not_match_is_reported_and_a_reference_is_no_clip(folder):
    root = folder("a.wav", "b.wav", "c.wav", "teacher.wav")
    listing = clips(root, "clip,score\nA.mp3,teacher.wav\nb,lost.mid\ngone,\n")
    assert [(clip.name, clip.file.name) for clip in listing.clips] == [
        ("A", "a.wav"),
        ("b", "b.wav"),
        ("c", "c.wav"),
    ]
    assert (listing.clips[0].score.name, listing.clips[1].missing_score) == (
        "teacher.wav",
        "lost.mid",
    )
    assert [note.split()[-1] for note in listing.notes] == ["“gone”.", "“c”.", "“lost.mid”."]


def test_a_row_whose_file_is_missing_gets_no_other_file(folder):
    listing = clips(folder("a.wav", "b.wav"), "clip,file\na,other.wav\nb,b.wav\n")
    assert [clip.name for clip in listing.clips] == ["b", "a"]
    assert "“other.wav”" in listing.notes[0]


def test_a_score_of_another_folder_is_not_taken_for_a_missing_one(folder):
    root = folder("a.wav", "b.wav", "easy/tune.mid")
    listing = clips(root, "clip,score\na,hard/tune.mid\nb,easy/tune.mid\n")
    assert [clip.score for clip in listing.clips] == [None, root / "easy/tune.mid"]
    assert clips(root, "clip,score\na,C:\\Ana\\easy\\tune.mid\n").clips[0].score.name == "tune.mid"


def test_an_uploaded_table_names_nothing_outside_the_upload(folder, tmp_path):
    root = folder("a.wav", "b.wav", "../private.mid")
    table = f"clip,score\na,../private.mid\nb,{tmp_path / 'private.mid'}\n"
    assert [clip.score for clip in clips(root, table).clips] == [tmp_path / "private.mid"] * 2
    assert [clip.score for clip in clips(root, table, confined=True).clips] == [None] * 2


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("clip,start\na,soon\n", "line 2, column “start”: “soon” is not a time"),
        ("clip,start\na,1:75\n", "not a time"),
        ("clip,start,end\na,5,2\n", "line 2: the excerpt ends at 2 s"),
        ("clip,voicing\na,7\n", "line 2: The voicing is 7"),
        ("clip,x\nsong,1\n", "line 2: “song” could be any of “1/song.wav”, “2/song.wav”"),
        ("clip,x\nz,1\n", "none of its clips"),
        ("clip,file\na,1/song.wav\n", "“a” is also another file's name"),
    ],
)
def test_a_fault_is_named_with_its_line(folder, table, message):
    with pytest.raises(EarpanelError, match=message):
        clips(folder("a.wav", "1/song.wav", "2/song.wav"), table)
