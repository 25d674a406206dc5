import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from analysis.audio import take
from analysis.audio.decoding import Recording, decode
from analysis.descriptor_table import read_descriptors
from tests.analysis.audio.made import (
    TUNE,
    contour_of,
    save_audio,
    save_contour,
    save_midi,
    tone,
)


def table_of(result):
    return pd.read_csv(io.StringIO(result.stdout), dtype={"clip": str})


@pytest.fixture
def study(tmp_path):
    save_contour(tmp_path / "takes/it's, 100% {é}.txt", contour_of(np.add(TUNE, 2), gap=0.1))
    save_contour(tmp_path / "takes/007.txt", contour_of(np.delete(TUNE, 3), gap=0.1))
    save_midi(tmp_path / "scores/tune.mid", Voice=TUNE, Bass=[40, 45])
    (tmp_path / "clips.csv").write_text(
        "clip,performer,score,part,drift\n007,Ana,scores/tune.mid,Voice,1\n"
        '"it\'s, 100% {é}",Bo,scores/tune.mid,1,2\n',
        encoding="utf-8",
    )
    return [tmp_path / "takes", "--clips", tmp_path / "clips.csv"]


def test_pitch_saves_a_contour_for_each_clip(earpanel, tmp_path):
    for name, hz in {"a/x.wav": 200, "b/x.wav": 300, "y.flac": 400}.items():
        save_audio(tmp_path / "in" / name, tone(hz, 0.5))
    assert earpanel("pitch", tmp_path / "in", "-o", tmp_path / "out", "--listen").exit_code == 0
    for name, hz in {"a/x.wav": 200, "b/x.wav": 300, "y": 400}.items():
        saved = pd.read_csv(tmp_path / f"out/{name}.csv")
        assert (list(saved), saved["time"][10]) == (["time", "hz"], 0.1)
        assert saved["hz"].median() == pytest.approx(hz, abs=0.1)
    assert decode(tmp_path / "out/y.pitch.mp3").samples.shape[0] == 2


def test_pitch_writes_neither_over_its_input_nor_outside_its_folder(earpanel, tmp_path):
    file = save_contour(tmp_path / "a.csv", contour_of(TUNE))
    assert "one of the inputs" in earpanel("pitch", file, "-o", tmp_path).stderr
    (tmp_path / "clips.csv").write_text("clip,file\n../escaped,a.csv\n")
    result = earpanel("pitch", file, "--clips", tmp_path / "clips.csv", "-o", tmp_path / "out")
    assert (result.exit_code, (tmp_path / "escaped.csv").exists()) == (1, False)


def test_pitch_takes_a_name_with_a_colon(earpanel, tmp_path):
    file = save_contour(tmp_path / "a:1.txt", contour_of(TUNE))
    assert earpanel("pitch", file, "-o", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out/a:1.csv").is_file()


def test_judges_marks_in_the_clip_table_never_come_back_as_descriptors(earpanel, tmp_path):
    file = save_contour(tmp_path / "a.txt", contour_of(TUNE))
    (tmp_path / "clips.csv").write_text("clip,s1,Ring\na,4,2\n")
    earpanel("describe", file, "--clips", tmp_path / "clips.csv", "-o", tmp_path / "d.csv")
    assert list(read_descriptors(tmp_path / "d.csv"))[-2:] == ["s1 (metadata)", "Ring (metadata)"]


def test_describe_refuses_a_figure_before_it_listens(earpanel, tmp_path):
    (file := tmp_path / "broken.wav").touch()
    assert "should end in one of" in earpanel("describe", file, "-o", tmp_path / "d.png").stderr


def test_a_score_of_rests_leaves_the_other_descriptors(earpanel, tmp_path):
    file = save_contour(tmp_path / "a.txt", contour_of(TUNE))
    result = earpanel("describe", file, "--score", save_midi(tmp_path / "a.mid", Rest=[]), "--json")
    [row] = json.loads(result.stdout)
    assert (row["note_error"], row["S1"]) == (pytest.approx(0, abs=0.1), None)
    assert row["missing"]["S1"] == "its score could not be read"
    assert "a.mid: there are no pitched notes" in result.stderr


def test_notes_with_and_without_a_score(earpanel, tmp_path):
    file = save_contour(tmp_path / "a.txt", contour_of(np.insert(TUNE, 5, 73) - 12.0, gap=0.1))
    alone = table_of(earpanel("notes", file))
    assert alone.iloc[1].to_dict() == {"onset": 0.5, "offset": 0.9, "midi": 50}
    result = earpanel("notes", file, "--score", save_midi(tmp_path / "a.mid", Voice=TUNE))
    scored = table_of(result)
    assert list(scored) == ["onset", "offset", "midi", "score_index", "error_cents"]
    assert scored["score_index"].fillna(-1).tolist() == [0, 1, 2, 3, 4, -1, *range(5, 12)]
    assert "12.00 semitones below" in result.stderr


def test_notes_of_silence_are_an_empty_table(earpanel, tmp_path):
    result = earpanel("notes", save_audio(tmp_path / "a.wav", tone(220, harmonics=[0])))
    assert (result.stdout.strip(), "No notes" in result.stderr) == ("onset,offset,midi", True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_describe_uses_and_carries_the_clip_table(earpanel, study, jobs):
    table = table_of(earpanel("describe", *study, "--jobs", jobs))
    assert table["clip"].tolist() == ["007", "it's, 100% {é}"]
    assert table["S22"].tolist() == pytest.approx([1 / 12, 0])
    assert list(table)[-4:] == ["performer", "score", "part", "drift (metadata)"]
    assert "harmonicity" not in table


def test_describe_takes_sets_and_tuning_parameters(earpanel, study):
    table = table_of(earpanel("describe", study[0], "--set", "Tuning, score", "--bps", 4))
    assert list(table)[:6] == ["clip", *(f"outline_{n}" for n in range(1, 5)), "semitone_std"]
    assert table["S1"].isna().all()
    assert "choose from" in earpanel("describe", study[0], "--set", "mood").stderr


def test_a_broken_file_is_named_and_the_others_finish(earpanel, study):
    (study[0] / "broken.wav").write_bytes(b"RIFF")
    save_audio(study[0] / "quiet.wav", tone(220, harmonics=[0]))
    result = earpanel("describe", *study, "--json")
    rows = {row["clip"]: row for row in json.loads(result.stdout)}
    assert (result.exit_code, len(rows), "broken.wav: " in result.stderr) == (1, 3, True)
    assert (rows["quiet"]["N1"], rows["quiet"]["missing"]["N1"]) == (None, "it is silent")
    assert rows["007"]["missing"]["harmonicity"] == "it is a contour, without audio"


@pytest.mark.parametrize(
    ("score", "exit_code", "reason", "told"),
    [
        ("lost.mid", 0, "its score was not found", "lost.mid"),
        ("scores/tune.mid", 1, "its score could not be read", "1 “Voice”, 2 “Bass”"),
    ],
)
def test_an_unusable_score_leaves_the_rest(earpanel, study, score, exit_code, reason, told):
    study[2].write_text(f"clip,score\n007,{score}\n")
    result = earpanel("describe", *study, "--json")
    row = json.loads(result.stdout)[0]
    assert (result.exit_code, row["S1"], row["missing"]["S1"]) == (exit_code, None, reason)
    assert (row["N1"], told in result.stderr) == (1, True)


def test_excerpts_of_a_file_are_decoded_once_and_tracked_once(earpanel, tmp_path, monkeypatch):
    calls = []
    for name in ("decode", "track_pitch"):
        real = getattr(take, name)
        monkeypatch.setattr(take, name, lambda *a, f=real, **k: calls.append(f) or f(*a, **k))
    both = np.hstack([tone(220).samples, tone(222.5).samples])
    save_audio(tmp_path / "long.wav", Recording(both, 16_000))
    (tmp_path / "clips.csv").write_text("clip,file,start,end\na,long.wav,,1\nb,long.wav,1,\n")
    table = table_of(earpanel("describe", tmp_path, "--clips", tmp_path / "clips.csv"))
    assert table["reference_hz"].tolist() == pytest.approx([440, 445], abs=0.2)
    assert [call.__name__ for call in calls] == ["decode", "track_pitch", "track_pitch"]


def test_a_workbook_holds_the_same_values(earpanel, study, tmp_path):
    for name in ("d.csv", "d.xlsx"):
        earpanel("describe", *study, "-o", tmp_path / name)
    pd.testing.assert_frame_equal(*(read_descriptors(tmp_path / n) for n in ("d.csv", "d.xlsx")))


def test_weka_opens_the_arff(earpanel, study, tmp_path, program):
    earpanel("describe", *study, "-o", tmp_path / "d.arff")
    words = [program("weka"), "-c", "weka.core.Instances", "--", tmp_path / "d.arff"]
    summary = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    assert "Num Instances:  2" in summary


def test_help_loads_no_audio_library_and_describing_no_site(study):
    script = (
        "import sys; from annotate.cli.main import main; main(sys.argv[2:], standalone_mode=False);"
        "sys.exit(' '.join({*sys.argv[1].split()} & {*sys.modules}) or 0)"
    )
    for unwanted, words in [
        ("av onnxruntime librosa music21 mido soxr matplotlib django", ["--help"]),
        ("django librosa music21 matplotlib", ["describe", *study]),
    ]:
        run = subprocess.run([sys.executable, "-c", script, unwanted, *words], capture_output=True)
        assert run.returncode == 0, run.stderr
