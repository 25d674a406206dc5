"""Vibrato: found as a chain of regular swings, so that it can be measured and set aside."""

from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import STEP, Contour, Floats, runs, windows

_SWING_FRAMES = (5, 14)  # half a cycle, from 10 Hz down to 3.6 Hz
_SWING_SEMITONES = (0.15, 4)  # from trough to crest
_FEWEST_SWINGS = 4
_MOST_AT_REST = 0.6  # a sine spends 0.41 of its time near its ends, a trill nearly all


@dataclass(frozen=True, eq=False)
class Vibrato:
    """`centre` is the contour in semitones with each swing replaced by its middle.

    `seconds` and `cents` give each swing's length and half its height.
    """

    centre: Floats
    seconds: Floats
    cents: Floats


def find_vibrato(contour: Contour) -> Vibrato:
    """Of a contour at the standard step."""
    centre = contour.midi.copy()
    seconds, cents = [], []
    for start, stop in runs(contour.voiced):
        midi = contour.midi[start:stop]
        for first, last in _swings(midi):
            swing = midi[max(0, first - 1) : last + 2]
            centre[start + first : start + last + 1] = (swing.max() + swing.min()) / 2
            seconds.append((last - first) * STEP)
            cents.append(50 * np.ptp(swing))
    return Vibrato(centre, np.array(seconds), np.array(cents))


def _swings(midi: Floats) -> list[tuple[int, int]]:
    if len(midi) < _FEWEST_SWINGS * _SWING_FRAMES[0]:
        return []
    smooth = windows(midi, 2) @ np.array([1, 2, 3, 2, 1]) / 9
    slope = np.diff(smooth)
    moving = np.flatnonzero(np.abs(slope) > 1e-9)
    flips = np.flatnonzero(np.diff(np.sign(slope[moving])))
    turns = (moving[flips] + 1 + moving[flips + 1]) // 2
    lengths, heights = np.diff(turns), np.abs(np.diff(smooth[turns]))
    fits = (lengths >= _SWING_FRAMES[0]) & (lengths <= _SWING_FRAMES[1])
    fits &= (heights >= _SWING_SEMITONES[0]) & (heights <= _SWING_SEMITONES[1])
    alike = fits[:-1] & fits[1:] & (np.abs(np.diff(heights)) < (heights[:-1] + heights[1:]) / 3)
    found = []
    for first, last in runs(alike):
        if last + 1 - first >= _FEWEST_SWINGS:
            swings = list(zip(turns[first : last + 1], turns[first + 1 : last + 2], strict=True))
            if np.mean([_share_at_rest(midi[a : b + 1]) for a, b in swings]) < _MOST_AT_REST:
                found += swings
    return found


def _share_at_rest(swing: Floats) -> float:
    from_middle = np.abs(swing[1:] - (swing.max() + swing.min()) / 2)
    return np.count_nonzero(from_middle > 0.4 * np.ptp(swing)) / len(from_middle)
