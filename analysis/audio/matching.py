"""The first pass of alignment: which score note each sung note aims at, and in what key.

A Viterbi search over (key, score note), with octaves ignored. It follows a window of the score,
so its time grows in line with the take. Costs are in semitones of error on one typical note.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import Floats, Integers, fold
from analysis.audio.melody import Note
from analysis.audio.score import Score

WRONG = 2.0
"""Semitones beyond which a note is simply wrong, however far off."""

_KEYS = np.arange(0, 12, 0.25)
_EXTRA = 0.8  # a second sung note on one score note
_EXTRA_WHEN_STUCK = 2 * WRONG
_DROP = 1.0
_DROP_REPEAT = 0.3  # a repeated pitch, which may have been sung too smoothly to be found
_STOP = 2.5  # leaving out the score's end
_LATE_START = 5.0
_LEAP = 10.0  # leaving out a passage of any length, such as a repeat
_DRIFT = 0.5  # moving to the neighbouring key
_NEW_KEY = 5.0
_OPENING = 24  # sung notes for which the whole score is searched
_BEHIND, _AHEAD = 32, 96  # score notes around the best guess, after that


@dataclass(frozen=True, eq=False)
class Match:
    """For each sung note, its score note and the key there, in semitones above the written one.

    `covered` is the stretch of the score that the take attempts.
    """

    indices: Integers
    keys: Floats
    covered: range


def match_notes(notes: Sequence[Note], score: Score) -> Match:
    durations = np.array([note.duration for note in notes])
    weights = np.minimum(durations / np.median(durations), 1)
    match = _search(notes, weights, score, _EXTRA)
    # A monotone fits one note of any score perfectly, but it has not stopped early.
    if len(match.covered) < len(score) and weights.sum() > 2 * len(np.unique(match.indices)):
        return _search(notes, weights, score, _EXTRA_WHEN_STUCK)
    return match


def _search(notes: Sequence[Note], weights: Floats, score: Score, extra: float) -> Match:
    is_repeat = np.diff(score.midi, prepend=np.nan) == 0
    # The cost of dropping every note before each one, and before the end.
    dropping = np.append(0, np.cumsum(np.where(is_repeat, _DROP_REPEAT, _DROP)))

    window = np.arange(len(score))
    total = np.tile(np.minimum(dropping[:-1], _LATE_START), (len(_KEYS), 1))
    history: list[tuple[Integers, Floats]] = []
    for note, weight in zip(notes, weights, strict=True):
        if history:
            window, total = _followed(*history[-1], len(score), len(history) >= _OPENING)
            total = _advanced(_rekeyed(total), dropping, window, extra * weight)
        error = np.abs(fold(note.midi - score.midi[window] - _KEYS[:, None], 12))
        history.append((window, (total + weight * np.minimum(error, WRONG)).astype(np.float32)))

    window, total = history[-1]
    left = dropping[-1] - dropping[window + 1]
    key, place = np.unravel_index((total + np.minimum(left, _STOP)).argmin(), total.shape)
    path = [(int(key), int(window[place]))]
    for (window, total), weight in zip(history[-2::-1], weights[:0:-1], strict=True):
        path.append(_came_from(*path[-1], window, total, dropping, extra * weight))
    keys, indices = np.array(path[::-1]).T
    first, stop = int(indices[0]), int(indices[-1]) + 1
    covered = range(
        first if dropping[first] > _STOP else 0,
        stop if dropping[-1] - dropping[stop] > _STOP else len(score),
    )
    return Match(indices, _KEYS[keys], covered)


def _followed(window: Integers, total: Floats, size: int, narrow: bool) -> tuple[Integers, Floats]:
    if not narrow:
        return window, total
    best = window[total.min(axis=0).argmin()]
    moved = np.arange(max(window[0], best - _BEHIND), min(size, best + _AHEAD))
    kept = total[:, moved[0] - window[0] : moved[-1] + 1 - window[0]]
    widened = np.full((len(_KEYS), len(moved)), np.inf)
    widened[:, : kept.shape[1]] = kept
    return moved, widened


def _rekeyed(total: Floats) -> Floats:
    wrapped = np.concatenate([total[-1:], total, total[:1]])
    drifted = np.minimum(wrapped[:-2], wrapped[2:]) + _DRIFT
    return np.minimum(np.minimum(total, drifted), total.min(axis=0) + _NEW_KEY)


def _advanced(total: Floats, dropping: Floats, window: Integers, extra: float) -> Floats:
    stepped = np.minimum.accumulate(total - dropping[window + 1], axis=1) + dropping[window + 1]
    leapt = np.minimum.accumulate(total, axis=1) + _LEAP
    advanced = total + extra
    advanced[:, 1:] = np.minimum(advanced[:, 1:], np.minimum(stepped, leapt)[:, :-1])
    return advanced


def _came_from(
    key: int, index: int, window: Integers, total: Floats, dropping: Floats, extra: float
) -> tuple[int, int]:
    """The state before, by the same moves as `_rekeyed` and `_advanced`."""
    turn = np.abs(fold(np.arange(len(_KEYS)) - key, len(_KEYS)))
    rekeying = np.where(turn > 1, _NEW_KEY, turn * _DRIFT)
    moving = np.minimum(dropping[index] - dropping[window + 1], _LEAP)
    moving[window == index], moving[window > index] = extra, np.inf
    before, place = np.unravel_index((total + rekeying[:, None] + moving).argmin(), total.shape)
    return int(before), int(window[place])
