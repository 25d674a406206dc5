import numpy as np
import pytest

from analysis.audio.contour import Contour, to_hz
from analysis.audio.decoding import Recording
from analysis.audio.take import Take
from tests.analysis.audio.made import TUNE, contour_of, sung, tone


def pitches(source):
    return [note.midi for note in Take(source).notes]


@pytest.mark.parametrize(("shift", "formant_scale"), [(-12, 1.0), (5, 1.17)])
def test_a_sung_tune_gives_its_notes_and_their_times(shift, formant_scale):
    notes = Take(sung(np.add(TUNE, shift), formant_scale=formant_scale)).notes
    assert [note.midi - shift for note in notes] == pytest.approx(TUNE, abs=0.15)
    assert [note.onset for note in notes] == pytest.approx(0.25 + 0.4 * np.arange(12), abs=0.1)


def test_repeated_pitches_are_told_apart_by_their_syllables():
    assert pitches(sung([57, 57, 57, 60, 60])) == pytest.approx([57, 57, 57, 60, 60], abs=0.15)


def test_in_a_contour_they_are_told_apart_by_gaps():
    assert pitches(contour_of([57, 57, 57], gap=0.05)) == pytest.approx([57] * 3)


def test_a_wide_vibrato_is_one_note_at_its_centre():
    swing = 0.9 * np.sin(2 * np.pi * 5.5 * np.arange(200) / 100)
    assert pitches(Contour(to_hz(64 + swing))) == pytest.approx([64], abs=0.05)


def test_a_scoop_belongs_to_its_note():
    line = np.append(np.linspace(58.5, 60, 14), np.full(50, 60))
    assert pitches(Contour(to_hz(line))) == pytest.approx([60], abs=0.02)


def test_a_quick_run_keeps_every_note():
    assert pitches(contour_of(TUNE, 0.11)) == pytest.approx(TUNE)


@pytest.mark.parametrize(("seconds", "expected"), [(0.15, [57, 57]), (0.6, [57, 64, 57])])
def test_a_faint_sound_between_notes_is_one_only_if_it_lasts(seconds, expected):
    loud, rest = tone(220, 0.4).samples, np.zeros((1, 3200), np.float32)
    faint = tone(to_hz(64), seconds).samples / 12
    made = Recording(np.hstack([loud, rest, faint, rest, loud]), 16_000)
    assert pitches(made) == pytest.approx(expected, abs=0.05)
