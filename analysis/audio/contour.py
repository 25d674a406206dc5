"""Pitch over time. Times are in seconds; pitch is in Hz, or in semitones as MIDI numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.audio.decoding import check_excerpt

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

STEP = 0.01
"""Seconds between the frames of a tracked contour, and of any contour once notes are sought."""
MIN_PITCHED_SECONDS = 0.2
"""A take with less pitch than this is not described."""

_NOTE_NAMES = ("C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B")


@dataclass(frozen=True, eq=False)
class Contour:
    """Evenly spaced frames from time 0. `hz` is 0 where there is no pitch.

    `loudness` is in dB, if the contour came from audio. It tells repeated notes apart.
    """

    hz: Floats
    step: float = STEP
    loudness: Floats | None = None

    @property
    def times(self) -> Floats:
        return np.arange(len(self.hz), dtype=float) * self.step

    @property
    def duration(self) -> float:
        return len(self.hz) * self.step

    @cached_property
    def voiced(self) -> NDArray[np.bool_]:
        return self.hz > 0

    @cached_property
    def midi(self) -> Floats:
        """NaN where there is no pitch."""
        return to_midi(np.where(self.voiced, self.hz, np.nan))

    @property
    def has_enough_pitch(self) -> bool:
        return bool(np.count_nonzero(self.voiced) * self.step >= MIN_PITCHED_SECONDS)

    def excerpt(self, start: float | None, end: float | None, *, name: str) -> "Contour":
        """The part between two times, counted from its own start. Errors begin with `name`."""
        check_excerpt(name, start, end, self.duration)
        last = None if end is None else round(min(end, self.duration) / self.step)
        frames = slice(round((start or 0) / self.step), last)
        loudness = None if self.loudness is None else self.loudness[frames]
        return Contour(self.hz[frames], self.step, loudness)

    def at_standard_step(self) -> "Contour":
        """The nearest frame to every multiple of `STEP`."""
        if self.step == STEP:
            return self
        times = np.arange(round(self.duration / STEP)) * STEP
        nearest = np.minimum(np.rint(times / self.step).astype(int), len(self.hz) - 1)
        loudness = None if self.loudness is None else self.loudness[nearest]
        return Contour(self.hz[nearest], STEP, loudness)


def to_midi(hz: ArrayLike) -> Floats:
    return 69 + 12 * np.log2(np.divide(hz, 440))


def to_hz(midi: ArrayLike) -> Floats:
    return 440 * 2 ** (np.subtract(midi, 69) / 12)


def note_name(midi: int) -> str:
    """Such as "C4" for 60."""
    return f"{_NOTE_NAMES[midi % 12]}{midi // 12 - 1}"


def fold(difference: ArrayLike, period: float) -> Floats:
    """The equivalent difference nearest to 0: a period of 12 ignores octaves, 1 semitones."""
    return np.subtract(difference, period * np.rint(np.divide(difference, period)))


def runs(mask: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and stop of each stretch of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def windows(values: Floats, reach: int) -> Floats:
    """A row for each value, with its `reach` neighbours on each side; the ends are repeated."""
    padded = np.concatenate([np.full(reach, values[0]), values, np.full(reach, values[-1])])
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1)


def moving_median(values: Floats, reach: int) -> Floats:
    return np.sort(windows(values, reach), axis=1)[:, reach]


def weighted_median(values: Floats, weights: Floats | Integers) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return float(values[order][np.searchsorted(total, total[-1] / 2)])
