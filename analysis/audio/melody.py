"""A contour made ready for finding notes: where its pitch is held, and where its sound dips."""

from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import STEP, Contour, Floats, runs, weighted_median, windows
from analysis.audio.vibrato import find_vibrato

SHORTEST = 6
"""Frames: nothing briefer is a note."""
SAME_PITCH = 0.7
"""Semitones: a smaller change is one note wavering."""
DIP_REACH = 13
"""Frames on each side of a trough in loudness within which its rims are sought."""

_GLIDE = 0.06  # semitones a frame at which steadiness is one half


@dataclass(frozen=True)
class Note:
    """Times in seconds, and the pitch where it is held, as a fractional MIDI number."""

    onset: float
    offset: float
    midi: float

    @property
    def duration(self) -> float:
        return round(self.offset - self.onset, 6)

    @property
    def frames(self) -> slice:
        """Its place in a contour at the standard step."""
        return slice(round(self.onset / STEP), round(self.offset / STEP))


class Melody:
    """`contour` is at the standard step, and the arrays have a value for each of its frames.

    `centre` is the pitch in semitones without vibrato. `steadiness` runs from 1, where that is
    held, to 0, where it slides or there is none. `dips` is the depth in dB of each trough in
    loudness, and 0 elsewhere.
    """

    def __init__(self, contour: Contour) -> None:
        self.contour = contour.at_standard_step()
        self.vibrato = find_vibrato(self.contour)
        self.centre = self.vibrato.centre
        self.steadiness = np.zeros(len(self.centre))
        for start, stop in runs(self.contour.voiced):
            around = windows(self.centre[start:stop], 2)
            slope = (around[:, -1] - around[:, 0]) / 4
            self.steadiness[start:stop] = 1 / (1 + (slope / _GLIDE) ** 2)
        loudness = self.contour.loudness
        self.dips = np.zeros(len(self.centre))
        if loudness is not None and len(loudness):
            self.dips = _dips(loudness)

    def pitch(self, start: int, stop: int) -> float:
        """The steady frames' mean within a quarter tone of their median, so without any scoop."""
        centre, weight = self.centre[start:stop], self.steadiness[start:stop]
        near = np.abs(centre - weighted_median(centre, weight)) < 0.5
        return float(centre[near] @ weight[near] / weight[near].sum())

    def note(self, start: int, stop: int) -> Note:
        """The note that these frames make. At least one has a pitch."""
        return Note(round(start * STEP, 2), round(stop * STEP, 2), self.pitch(start, stop))


def _dips(loudness: Floats) -> Floats:
    around = windows(loudness, DIP_REACH)
    rim = np.minimum(around[:, :DIP_REACH].max(axis=1), around[:, DIP_REACH:].max(axis=1))
    is_trough = windows(loudness, SHORTEST).argmin(axis=1) == SHORTEST
    return np.where(is_trough, rim - loudness, 0)
