"""Gururani et al.'s descriptors that need no score, N1 to N24. Pitch is in semitones."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.audio.contour import Floats
from analysis.audio.melody import Note
from analysis.audio.spectrum import RATE, Samples
from analysis.audio.take import Take
from analysis.descriptors.measurement import Measurements, Missing, numbered, over_notes
from analysis.descriptors.rhythm import histogram_shape

_SHORTEST = 0.1  # seconds
_QUIETEST = 10 ** (-50 / 20)
_HOP = round(0.0058 * RATE)
_HOPS_A_FRAME = 4
_STEADY_SEMITONES, _STEADY_SHARE = 0.1, 0.4


def performance(take: Take) -> Measurements:
    notes = [note for note in take.notes if counts_as_note(note, take.signal)]
    pitches = [take.melody.contour.midi[note.frames] for note in notes]
    spreads = np.array([np.std(midi, ddof=1) for midi in pitches])
    shares = np.array([share_beyond_spread(midi - midi.mean()) for midi in pitches])
    is_steady = (spreads <= _STEADY_SEMITONES) | (shares <= _STEADY_SHARE)
    return {
        "N1": _concentration(take.contour.midi[take.contour.voiced]),
        **numbered("N", 2, [*over_notes(spreads), *over_notes(shares), over_notes(is_steady)[0]]),
        **_dynamics(take.signal, notes),
        **numbered("N", 19, histogram_shape(np.diff([note.onset for note in notes]), 50)),
    }


def counts_as_note(note: Note, signal: Samples | None) -> bool:
    """The paper leaves out notes that are very short or very quiet."""
    if note.duration < _SHORTEST:
        return False
    if signal is None:
        return True
    samples = _samples(signal, note)
    return bool(samples @ samples >= _QUIETEST**2 * len(samples))


def share_beyond_spread(values: Floats) -> float:
    """The share of values whose size exceeds their standard deviation, rounding errors aside."""
    return np.count_nonzero(np.abs(values) > np.std(values, ddof=1) + 1e-6) / len(values)


def _concentration(midi: Floats) -> float:
    counts = np.bincount(np.floor(np.round(10 * midi, 3) + 0.5).astype(int) % 10, minlength=10)
    with_neighbours = counts + np.roll(counts, 1) + np.roll(counts, -1)
    return float(with_neighbours[counts == counts.max()].max() / len(midi))


def _samples(signal: Samples, note: Note) -> Samples:
    return signal[round(note.onset * RATE) : round(note.offset * RATE)]


def _dynamics(signal: Samples | None, notes: Sequence[Note]) -> Measurements:
    if signal is None:
        return numbered("N", 11, [Missing("it is a contour, without audio")] * 8)
    spreads, spikes = [], []
    for note in notes:
        samples = _samples(signal, note)
        hops = samples[: len(samples) // _HOP * _HOP].reshape(-1, _HOP)
        power = np.convolve((hops**2).mean(axis=1), np.ones(_HOPS_A_FRAME), "valid")
        spreads.append(float(np.std(np.sqrt(power / _HOPS_A_FRAME), ddof=1)))
        peaks = sliding_window_view(np.abs(hops).max(axis=1), _HOPS_A_FRAME).max(axis=1)
        change = (peaks[5:] - peaks[:-5]) / 5  # the 5-point mean of its differences
        slopes = np.sign(np.diff(change))
        spikes.append(np.count_nonzero(np.diff(slopes[slopes != 0]) < 0) / len(peaks))
    return numbered("N", 11, [*over_notes(spreads), *over_notes(spikes)])
