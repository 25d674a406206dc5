import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.audio.take import Take
from tests.analysis.audio.made import TUNE, contour_of, score_of, sung


def aligned(pitches, written=TUNE, **shape):
    return Take(contour_of(pitches, **shape), score=score_of(written)).alignment


def indices(alignment):
    return [note.score_index for note in alignment.notes]


@given(st.floats(-20, 20), st.floats(0.2, 1.2))
def test_any_key_octave_and_tempo_fit(shift, seconds):
    found = aligned(np.add(TUNE, shift), seconds=seconds)
    assert (indices(found), found.inserted, found.dropped) == (list(range(12)), [], [])
    assert found.transposition == pytest.approx(shift, abs=0.01)
    assert [note.error_cents for note in found.notes] == pytest.approx([0] * 12, abs=1)


def test_a_wrong_note_gets_its_error_and_leaves_the_key_alone():
    found = aligned([midi + 3 - 0.8 * (index == 4) for index, midi in enumerate(TUNE)])
    assert [round(note.error_cents) for note in found.notes] == [0] * 4 + [-80] + [0] * 7


@given(st.integers(0, 11), st.sampled_from([-5, -3, -2, -1, 1, 2, 3, 5]))
def test_any_wrong_note_is_that_note_and_no_insertion(index, semitones):
    errors = semitones * (np.arange(12) == index)
    found = aligned(TUNE + errors, gap=0.06)
    assert (found.dropped, found.inserted) == ([], [])
    assert [note.error_cents for note in found.notes] == pytest.approx(100 * errors, abs=1)


def test_dropping_an_octave_halfway_is_no_error():
    found = aligned([*TUNE[:6], *np.subtract(TUNE[6:], 12)])
    assert [round(note.error_cents) for note in found.notes] == [0] * 12


@pytest.mark.parametrize("index", [0, 3, 7, 11])
def test_a_dropped_note_is_named(index):
    found = aligned(np.delete(TUNE, index))
    assert (found.dropped, found.inserted) == ([index], [])


def test_an_inserted_note_is_found_at_its_time():
    found = aligned(np.insert(TUNE, 5, 73))
    assert (indices(found), found.dropped) == (list(range(12)), [])
    assert [(round(note.onset, 1), round(note.midi)) for note in found.inserted] == [(2.5, 73)]


def test_a_take_that_stops_early_has_dropped_nothing():
    found = aligned(np.add(TUNE[:7], 4))
    assert (indices(found), found.covered, found.dropped) == (list(range(7)), range(7), [])


def test_a_monotone_is_wrong_notes_and_not_a_perfect_first_one():
    found = aligned([60] * 12, gap=0.1)
    assert len(found.notes) >= 10
    assert np.mean([abs(note.error_cents) for note in found.notes]) > 150


def test_slurred_repeats_are_split_by_the_written_rhythm():
    written = [60, 64, 64, 64, 67, 65, 62, 60]
    onsets = [note.onset for note in aligned(written, written).notes]
    assert onsets == pytest.approx(np.arange(8) / 2, abs=0.05)


def test_a_voice_is_aligned_within_100_ms():
    found = Take(sung(np.add(TUNE, -7.3)), score=score_of(TUNE)).alignment
    onsets = [note.onset for note in found.notes]
    assert onsets == pytest.approx(0.25 + 0.4 * np.arange(12), abs=0.1)
    assert found.transposition == pytest.approx(-7.3, abs=0.05)


def test_a_long_take_keeps_its_place():
    written = 60 + np.cumsum(np.random.default_rng(0).choice([-4, -2, -1, 1, 2, 5], 400)) % 17
    found = aligned(np.delete(written, [100, 300]) + 2.4, written, seconds=0.25, gap=0.04)
    assert (found.dropped, found.inserted, len(found.covered)) == ([100, 300], [], 400)
