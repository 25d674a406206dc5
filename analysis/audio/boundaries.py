"""The second pass of alignment: the frame at which each score note begins.

Dynamic time warping of the voiced frames against the notes, near the first pass's answer. Time is
counted in voiced frames, so rests and breaths cost nothing. Besides pitch it weighs the written
rhythm and the attacks that were heard, which is what separates repeated notes. Costs are in
semitones of error on one frame.
"""

from collections.abc import Sequence

import numpy as np

from analysis.audio.contour import Floats, Integers, fold
from analysis.audio.matching import WRONG, Match
from analysis.audio.melody import SHORTEST, Melody, Note
from analysis.audio.notes import ARTICULATION_DB
from analysis.audio.score import Score

_UNHEARD = 12.0  # starting a note where no attack was found
_RHYTHM = 8.0  # for each doubling or halving of a note's length
_DROP = 22.0
_SPACING = 4  # frames between the places that are tried
_REACH = 300  # frames on each side of the first pass's answer, at most
_TEMPO_NOTES = 6  # on each side, which set the local tempo


def find_boundaries(melody: Melody, notes: Sequence[Note], score: Score, match: Match) -> Integers:
    """Counted in voiced frames: where each covered note starts, and then the end.

    A dropped note starts where the next one does.
    """
    frames = np.flatnonzero(melody.contour.voiced)
    pitch, weight = melody.centre[frames], np.maximum(melody.steadiness[frames], 0.3)
    attacks = np.searchsorted(frames, [note.frames.start for note in notes])
    places, reluctance = _places(frames, attacks, melody.dips[frames])
    covered = np.array(match.covered)
    targets = score.midi[covered] + match.keys[_first_sung(match, covered)]
    guesses, lengths = _expected(score.lengths[covered], attacks, match, len(frames))

    starts, total = np.array([0]), np.array([0.0])
    history = []
    for number, (target, length) in enumerate(zip(targets, lengths, strict=True), 1):
        ends = _near(places, guesses, number)
        low, high = places[min(starts[0], ends[0])], places[max(starts[-1], ends[-1])]
        error = np.minimum(np.abs(fold(pitch[low:high] - target, 12)), WRONG)
        running = np.append(0, np.cumsum(error * weight[low:high]))
        span = places[ends] - places[starts, None]
        cost = _RHYTHM * np.minimum(np.abs(np.log2(np.maximum(span, 1) / length)), 3)
        cost += running[places[ends] - low] - running[places[starts, None] - low]
        cost += reluctance[starts, None]
        cost[span < min(SHORTEST, len(frames))] = np.inf
        cost[span == 0] = _DROP
        cost += total[:, None]
        history.append((ends, starts[cost.argmin(axis=0)]))
        starts, total = ends, cost.min(axis=0)

    path = [len(places) - 1]
    for ends, best_starts in reversed(history):
        path.append(best_starts[path[-1] - ends[0]])
    return places[path[::-1]]


def _places(frames: Integers, attacks: Integers, dips: Floats) -> tuple[Integers, Floats]:
    """Where a note may start, with the cost of starting there."""
    cost = np.full(len(frames) + 1, np.inf)
    cost[::_SPACING] = _UNHEARD
    troughs = np.flatnonzero(dips)
    cost[troughs] = _UNHEARD * np.maximum(1 - dips[troughs] / ARTICULATION_DB, 0.25)
    cost[np.flatnonzero(np.diff(frames) > 1) + 1] = _UNHEARD / 4
    cost[attacks] = cost[0] = cost[-1] = 0
    places = np.flatnonzero(np.isfinite(cost))
    return places, cost[places]


def _first_sung(match: Match, covered: Integers) -> Integers:
    return np.minimum(np.searchsorted(match.indices, covered), len(match.indices) - 1)


def _expected(written: Floats, attacks: Integers, match: Match, end: int) -> tuple[Floats, Floats]:
    """The first pass's boundaries, with the gaps filled in, and each note's length at tempo."""
    beats = np.append(0, np.cumsum(written))
    sung, first = np.unique(match.indices - match.covered.start, return_index=True)
    guesses = np.interp(beats, [*beats[sung], beats[-1]], [0, *attacks[first[1:]], end])
    numbers = np.arange(len(written))
    low = np.maximum(numbers - _TEMPO_NOTES, 0)
    high = np.minimum(numbers + _TEMPO_NOTES + 1, len(written))
    tempo = (guesses[high] - guesses[low]) / (beats[high] - beats[low])
    return guesses, np.maximum(written * tempo, 1)


def _near(places: Integers, guesses: Floats, number: int) -> Integers:
    """The places to try for a boundary: up to two notes to either side of its guess."""
    if number == len(guesses) - 1:
        return np.array([len(places) - 1])
    low = max(guesses[max(number - 2, 0)], guesses[number] - _REACH)
    high = min(guesses[min(number + 2, len(guesses) - 1)], guesses[number] + _REACH)
    return np.arange(*np.searchsorted(places, [low - 2 * SHORTEST, high + 2 * SHORTEST]))
