import numpy as np
import pytest

from analysis.audio import contour_files
from analysis.audio.contour_files import contour_csv, looks_like_contour, read_contour
from analysis.audio.take import Take
from analysis.errors import EarpanelError
from tests.analysis.audio.made import TUNE, contour_of

SAVED = {
    "MELODIA": "0.00\t220\n0.01\t221.5\n0.02\t-440\n0.03\t222\n0.04\t223\n",
    "Tony": "0.00,220\n0.01,221.5\n0.03,222\n0.04,223\n",
    "Sonic Annotator": '"a.wav",0.00,220\n,0.01,221.5\n,0.03,222\n,0.04,223\n',
    "Praat": "Time_s F0_Hz\n0.00   220\n0.01   221.5\n0.02   --undefined--\n0.03   222\n0.04   223",
    "CREPE": "time,frequency,confidence\n0.0,220,1\n.01,221.5,1\n.02,0,0\n.03,222,1\n.04,223,1\n",
    "a spreadsheet": "Zeit;Hz\r\n0,00;220\r\n0,01;221,5\r\n0,02;\r\n0,03;222\r\n0,04;223\r\n",
    "a preamble": "rate,44100\n0.00,220\n0.01,221.5\n0.03,222\n0.04,223\n",
    "two units": "time,f0_midi,f0_hz\n0.0,57,220\n0.01,57,221.5\n0.03,57,222\n0.04,57,223\n",
    "pandas": ",time,f0\n0,0.0,220\n1,0.01,221.5\n2,0.02,NaN\n3,0.03,222\n4,0.04,223\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("program", SAVED)
def test_each_program_gives_the_same_contour(tmp_path, program, encoding):
    (file := tmp_path / "a.csv").write_text(SAVED[program], encoding)
    assert looks_like_contour(file)
    contour = read_contour(file)
    assert (contour.hz.tolist(), contour.step) == ([220, 221.5, 0, 222, 223], pytest.approx(0.01))


def test_our_own_file_reads_back(tmp_path):
    made = contour_of(TUNE, gap=0.1)
    (file := tmp_path / "a.csv").write_bytes(contour_csv(made))
    assert read_contour(file).hz == pytest.approx(made.hz, abs=0.001)


@pytest.mark.parametrize("step", [128 / 44_100, 256 / 44_100, 0.032])
def test_any_step_with_rounded_times_gives_the_same_notes(tmp_path, step):
    made, times = contour_of(TUNE, gap=0.1), np.arange(0, 5.99, step)
    rows = np.column_stack([times + 2, made.hz[(times * 100).astype(int)]])
    np.savetxt(tmp_path / "a.txt", rows[rows[:, 1] > 0], "%.3f")
    notes = Take(tmp_path / "a.txt").notes
    assert [note.midi for note in notes] == pytest.approx(TUNE, abs=0.01)
    assert [note.onset for note in notes] == pytest.approx(2 + np.arange(12) / 2, abs=0.04)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.0,220\n0.01,high\n0.02,220\n", "line 2, column 2: “high” is not a number"),
        ("0.0,220\n0.02,220\n0.01,220\n", "line 3: the time is not later"),
        ("0,220\n10,220\n20,220\n", "10 s apart"),
        ("0.0,0.9\n0.01,0.8\n", "line 1: the second column must be a pitch"),
        ("0.0,220\n0.01,220\n1e9,220\n", "line 3: .* at most 3,600 s"),
        ("0.0o,220\n0.01,220\n0.02,220\n", "line 1, column 1: “0.0o” is not a number"),
        ("time,hz\nstart,220\n0.01,220\n0.02,220\n", "line 2, column 1: “start” is not a number"),
        (",220\n0.01,220\n0.02,220\n", "line 1: the row has no time"),
        ("time,Pitch (MIDI)\n0.0,60.2\n0.01,60.3\n", "line 1: .* must be in Hz"),
        ("clip,label\na,good\n", "not a contour"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(EarpanelError, match=rf"a\.csv.*{message}"):
        read_contour(tmp_path / "a.csv")


def test_a_contour_past_a_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.delattr(contour_files, "read_table")
    (file := tmp_path / "a.csv").write_text("0.01,220\n" * 150_000 + "7200.00,220\n")
    with pytest.raises(EarpanelError, match=r"ends at 7200, .* at most 3,600 s"):
        read_contour(file)
    with file.open("ab") as grown:
        grown.truncate(contour_files.MAX_BYTES + 1)
    with pytest.raises(EarpanelError, match="at most 100 MB"):
        read_contour(file)
