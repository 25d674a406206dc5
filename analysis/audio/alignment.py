"""A take set against its score, in any key and octave, whole or in part."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analysis.audio.boundaries import find_boundaries
from analysis.audio.contour import STEP, Floats, Integers, fold, weighted_median
from analysis.audio.matching import WRONG, match_notes
from analysis.audio.melody import SAME_PITCH, SHORTEST, Melody, Note
from analysis.audio.score import Score

_SHORTEST_INSERTED = 0.1  # seconds


@dataclass(frozen=True)
class AlignedNote(Note):
    """`score_index` counts from 0. `error_cents` is in the performer's key; sharp is positive."""

    score_index: int
    error_cents: float


@dataclass(frozen=True, eq=False)
class Alignment:
    """`notes` answer the score's, `inserted` are extra, and `dropped` indexes those left out.

    `covered` is the stretch of the score that was attempted: notes beyond it are not dropped.
    `transposition` is the semitones from the written pitch up to the performer's key, tuning
    included. `boundaries` is the warping path, as `find_boundaries` gives it.
    """

    score: Score
    notes: list[AlignedNote]
    inserted: list[Note]
    dropped: list[int]
    covered: range
    transposition: float
    boundaries: Integers

    def errors(self, midi: Floats, indices: Integers | int) -> Floats:
        """Semitones from score notes, in the performer's key, up to pitches; octaves ignored."""
        return fold(midi - self.score.midi[indices] - self.transposition, 12)


def align(melody: Melody, notes: Sequence[Note], score: Score) -> Alignment:
    """`notes` are those found without the score, and there is at least one."""
    match = match_notes(notes, score)
    boundaries = find_boundaries(melody, notes, score, match)
    frames = np.flatnonzero(melody.contour.voiced)
    attacks = np.searchsorted(frames, [note.frames.start for note in notes])
    is_lacking = np.pad(np.diff(boundaries) == 0, 1)
    played: dict[int, Note] = {}
    inserted: list[Note] = []
    for index, (start, stop) in zip(match.covered, pairwise(boundaries), strict=True):
        if stop > start:
            first, last = np.searchsorted(attacks, [start, stop])
            pieces = _pieces(melody, notes[max(first - 1, 0) : last], frames[start:stop])
            target = score.midi[index] + match.keys[min(first, len(notes) - 1)]
            place = index - match.covered.start
            # Of two at one pitch, the one next to a lacking note is that note, sung wrong.
            lean = int(is_lacking[place]) - int(is_lacking[place + 2])
            played[index], extra = _main_and_extra(melody, pieces, target, lean)
            inserted += extra

    for index, note in _substitutes(played, inserted, match.covered):
        played[index] = note
        inserted.remove(note)
        place = index - match.covered.start
        start, stop = np.searchsorted(frames, [note.frames.start, note.frames.stop])
        boundaries[: place + 1] = np.minimum(boundaries[: place + 1], start)
        boundaries[place + 1 :] = np.maximum(boundaries[place + 1 :], stop)
    played = dict(sorted(played.items()))

    distances = np.array([note.midi - score.midi[index] for index, note in played.items()])
    transposition = _key(distances, np.array([note.duration for note in played.values()]))
    errors = 100 * fold(distances - transposition, 12)
    aligned = [
        AlignedNote(note.onset, note.offset, note.midi, index, float(error))
        for (index, note), error in zip(played.items(), errors, strict=True)
    ]
    dropped = [index for index in match.covered if index not in played]
    return Alignment(score, aligned, inserted, dropped, match.covered, transposition, boundaries)


def _pieces(melody: Melody, notes: Sequence[Note], frames: Integers) -> list[Note]:
    """The parts of the found notes that lie among one score note's frames."""
    start, stop = int(frames[0]), int(frames[-1]) + 1
    pieces = []
    for note in notes:
        first, last = max(note.frames.start, start), min(note.frames.stop, stop)
        if note.frames == slice(first, last):
            pieces.append(note)
        elif last - first >= SHORTEST:
            pieces.append(melody.note(first, last))
    return pieces or [melody.note(start, stop)]


def _main_and_extra(
    melody: Melody, pieces: list[Note], target: float, lean: int
) -> tuple[Note, list[Note]]:
    """Joins pieces that continue each other; the longest near the target is the note itself.

    With a `lean` of 1 it is the last at that pitch, and with -1 the first.
    """
    joined = pieces[:1]
    for piece in pieces[1:]:
        before = joined[-1]
        gap = np.count_nonzero(~melody.contour.voiced[before.frames.stop : piece.frames.start])
        if abs(piece.midi - before.midi) < SAME_PITCH and gap < SHORTEST:
            longer = max(before, piece, key=lambda note: note.duration)
            joined[-1] = Note(before.onset, piece.offset, longer.midi)
        else:
            joined.append(piece)

    def merit(note: Note) -> float:
        return note.duration * (WRONG + 0.5 - min(float(abs(fold(note.midi - target, 12))), WRONG))

    main = max(joined, key=merit)
    if lean:
        alike = [
            note
            for note in joined
            if abs(note.midi - main.midi) < SAME_PITCH
            and (note is main or note.duration >= _SHORTEST_INSERTED)
        ]
        main = alike[-1 if lean > 0 else 0]
    extra = [note for note in joined if note is not main and note.duration >= _SHORTEST_INSERTED]
    return main if main in pieces else melody.note(main.frames.start, main.frames.stop), extra


def _substitutes(
    played: dict[int, Note], inserted: list[Note], covered: range
) -> list[tuple[int, Note]]:
    """An extra note just where one of the score's is lacking is that note, at a wrong pitch."""
    onsets = [note.onset for note in inserted]
    pairs: list[tuple[int, Note]] = []
    for before, after in pairwise([covered.start - 1, *played, covered.stop]):
        first = bisect_left(onsets, played[before].offset) if before in played else 0
        last = bisect_left(onsets, played[after].onset) if after in played else len(onsets)
        lacking = range(before + 1, after)
        longest = sorted(inserted[first:last], key=lambda note: -note.duration)[: len(lacking)]
        pairs += zip(lacking, sorted(longest, key=lambda note: note.onset), strict=False)
    return pairs


def _key(distances: Floats, durations: Floats) -> float:
    """The median distance from the written pitch, taken around the densest pitch class."""
    weights = np.minimum(durations, 50 * STEP)  # one long note must not set the key alone
    keys = np.arange(0, 12, 0.25)
    misfit = np.minimum(np.abs(fold(distances - keys[:, None], 12)), WRONG) @ weights
    key = keys[misfit.argmin()]
    key += weighted_median(fold(distances - key, 12), weights)
    return float(key + 12 * np.rint(weighted_median(distances - key, weights) / 12))
