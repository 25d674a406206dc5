"""A take's tuning, each note's error, and the passages that are off."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import Floats, fold, to_hz
from analysis.audio.melody import Note
from analysis.audio.take import Take

OFF_CENTS = 30.0
"""A note further than this from its target is off."""

_SHORTEST_JUDGED = 0.1  # seconds
_LONGEST_WEIGHT = 1.0  # seconds: one long note must not outweigh a phrase
_LONGEST_PAUSE = 0.5  # seconds, within a passage
_MAJOR_SCALE = np.array([0, 2, 4, 5, 7, 9, 11])


@dataclass(frozen=True)
class Passage:
    """Neighbouring notes that are off the same way. `cents` is their mean; sharp is positive."""

    start: float
    end: float
    cents: float

    @property
    def direction(self) -> str:
        return "sharp" if self.cents > 0 else "flat"


@dataclass(frozen=True, eq=False)
class Judgement:
    """Notes and their `errors` in cents, against the score or else the take's own semitones."""

    notes: Sequence[Note]
    errors: Floats
    against_score: bool

    @property
    def tuning_cents(self) -> float:
        """How far the targets lie from the semitones of A = 440 Hz, from -50 to 50."""
        return 100 * fit_grid(pitches(self.notes) - self.errors / 100, weights(self.notes))

    @property
    def tuning_hz(self) -> float:
        return float(to_hz(69 + self.tuning_cents / 100))

    def passages(self, off_cents: float = OFF_CENTS) -> list[Passage]:
        """In order of time."""
        groups: list[list[int]] = []
        for index in np.flatnonzero(np.abs(self.errors) >= off_cents).tolist():
            if groups and groups[-1][-1] == index - 1 and self._continues(index):
                groups[-1].append(index)
            else:
                groups.append([index])
        return [self._passage(group) for group in groups]

    def worst_passage(self) -> Passage:
        """By error times length. If nothing is off, the note that comes nearest to it."""
        passages = self.passages(min(OFF_CENTS, np.abs(self.errors).max()))
        return max(passages, key=lambda passage: abs(passage.cents) * (passage.end - passage.start))

    def _continues(self, index: int) -> bool:
        pause = self.notes[index].onset - self.notes[index - 1].offset
        return pause <= _LONGEST_PAUSE and self.errors[index] * self.errors[index - 1] > 0

    def _passage(self, group: list[int]) -> Passage:
        notes = [self.notes[index] for index in group]
        cents = np.average(self.errors[group], weights=[note.duration for note in notes])
        return Passage(notes[0].onset, notes[-1].offset, float(cents))


def judge(take: Take) -> Judgement | None:
    """Against the take's score if it has one. None if it has too little pitch, or no notes."""
    if not take.contour.has_enough_pitch or not take.notes:
        return None
    if take.alignment is None:
        return judge_unaided(take.notes)
    notes = take.alignment.notes
    return Judgement(notes, np.array([note.error_cents for note in notes]), against_score=True)


def judge_unaided(notes: Sequence[Note]) -> Judgement:
    """Each note aims at its nearest semitone, or if between two, at the one in the scale."""
    notes = [note for note in notes if note.duration >= _SHORTEST_JUDGED] or notes
    midi, weight = pitches(notes), weights(notes)
    tuned = midi - fit_grid(midi, weight)
    errors = fold(tuned, 1)
    from_scales = scale_errors(tuned, np.arange(12.0))
    from_scale = from_scales[(np.abs(from_scales) @ weight).argmin()]
    is_between = np.abs(from_scale) <= 1 - OFF_CENTS / 100
    return Judgement(notes, 100 * np.where(is_between, from_scale, errors), against_score=False)


def pitches(notes: Sequence[Note]) -> Floats:
    return np.array([note.midi for note in notes])


def weights(notes: Sequence[Note]) -> Floats:
    return np.minimum([note.duration for note in notes], _LONGEST_WEIGHT)


def fit_grid(midi: Floats, weight: Floats) -> float:
    """The offset in semitones, to a cent, of the grid that lies nearest to the pitches."""
    offsets = np.arange(-50, 50) / 100
    misfit = np.abs(fold(midi - offsets[:, None], 1)) @ weight
    best = offsets[misfit <= misfit.min() + 1e-9]
    return float(fold(best[0] + fold(best - best[0], 1).mean(), 1))


def scale_errors(midi: Floats, tonics: Floats) -> Floats:
    """Tonics × notes: semitones from the nearest step of that major scale, or of its modes."""
    degree = (midi - tonics[:, None]) % 12
    steps = np.append(_MAJOR_SCALE, 12)
    return degree - steps[np.searchsorted((steps[:-1] + steps[1:]) / 2, degree)]
