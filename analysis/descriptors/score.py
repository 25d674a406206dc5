"""Gururani et al.'s descriptors against a score, S1 to S22. Pitch is in semitones."""

import numpy as np

from analysis.audio.alignment import Alignment
from analysis.audio.contour import STEP, Contour, Floats
from analysis.audio.spectrum import Samples
from analysis.descriptors.measurement import Measurements, numbered, over_notes
from analysis.descriptors.performance import counts_as_note, share_beyond_spread
from analysis.descriptors.rhythm import histogram_shape

_SAME_VALUE = 0.2  # in doublings: a MIDI file's lengths may be played rather than written


def score(alignment: Alignment, contour: Contour, signal: Samples | None) -> Measurements:
    """`contour` is at the standard step."""
    distances = [
        np.abs(alignment.errors(contour.midi[note.frames], note.score_index))[
            contour.voiced[note.frames]
        ]
        for note in alignment.notes
        if counts_as_note(note, signal)
    ]
    inserted = sum(counts_as_note(note, signal) for note in alignment.inserted)
    values = [
        inserted / len(alignment.score.midi),
        *over_notes([distance.mean() for distance in distances]),
        *over_notes([distance.std(ddof=1) for distance in distances]),
        *over_notes([share_beyond_spread(distance) for distance in distances]),
        _cost_per_step(alignment, contour),
        _distance_from_straight(alignment),
        *histogram_shape(_lengths_of_commonest_value(alignment), 100),
        len(alignment.dropped) / len(alignment.score.midi),
    ]
    return numbered("S", 1, values)


def _cost_per_step(alignment: Alignment, contour: Contour) -> float:
    """A dropped note takes one step, on the frame where it would have begun."""
    midi = contour.midi[contour.voiced]
    steps = np.maximum(np.diff(alignment.boundaries), 1)
    within_note = np.arange(steps.sum()) - np.repeat(np.cumsum(steps) - steps, steps)
    frames = np.repeat(alignment.boundaries[:-1], steps) + within_note
    indices = np.repeat(alignment.covered, steps)
    return float(np.abs(alignment.errors(midi.take(frames, mode="clip"), indices)).mean())


def _distance_from_straight(alignment: Alignment) -> float:
    """In seconds of sounding time, at the notes' edges."""
    beats = np.append(0, np.cumsum(alignment.score.lengths[alignment.covered]))
    straight = beats / beats[-1] * alignment.boundaries[-1]
    return float(np.abs(alignment.boundaries - straight).mean() * STEP)


def _lengths_of_commonest_value(alignment: Alignment) -> Floats:
    values = np.log2(alignment.score.lengths)
    ranked = np.sort(values[alignment.covered])
    alike = np.searchsorted(ranked, ranked + _SAME_VALUE) - np.arange(len(ranked))
    least = ranked[alike.argmax()]
    is_commonest = (values >= least) & (values < least + _SAME_VALUE)
    return np.array([note.duration for note in alignment.notes if is_commonest[note.score_index]])
