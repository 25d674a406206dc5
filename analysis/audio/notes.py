"""Notes without a score: a new one starts after a gap, at a dip in loudness, or on a new pitch.

Lengths are in frames. "Held" frames are counted by their steadiness, so a glide counts little.
"""

from itertools import pairwise

import numpy as np

from analysis.audio.contour import Floats, runs
from analysis.audio.melody import DIP_REACH, SAME_PITCH, SHORTEST, Melody, Note

ARTICULATION_DB = 4.0
"""A dip or a rise in loudness that marks a note."""

_LEAST_HELD = 5
_SCOOP_HELD = 15
_SCOOP_SEMITONES = 2
_LONGEST_ATTACK = 12
_MURMUR_DB = 12
_LONGEST_MURMUR = 0.3  # seconds
_FLAT = 0.95  # the steadiness of an instrument's shortest notes, which no scoop keeps up


def find_notes(melody: Melody) -> list[Note]:
    notes = []
    for start, stop in _articulated(melody):
        centre, steadiness = melody.centre[start:stop], melody.steadiness[start:stop]
        if stop - start >= SHORTEST and steadiness.sum() >= _LEAST_HELD:
            edges = [start + edge for edge in _staircase(centre, steadiness)]
            for first, last in _without_scoops(melody, edges):
                notes.append(melody.note(_arrival(melody, first, last), last))
    return _without_murmurs(notes, melody.contour.loudness)


def _without_murmurs(notes: list[Note], loudness: Floats | None) -> list[Note]:
    """A brief sound far softer than the notes on both sides is a breath, an echo or the room."""
    if loudness is None or len(notes) < 2:
        return notes
    peaks = np.array([loudness[note.frames].max() for note in notes])
    around = np.pad(peaks, 1, "reflect")
    is_faint = peaks < np.minimum(around[:-2], around[2:]) - _MURMUR_DB
    return [
        note
        for note, faint in zip(notes, is_faint, strict=True)
        if not faint or note.duration > _LONGEST_MURMUR
    ]


def _articulated(melody: Melody) -> list[tuple[int, int]]:
    pieces: list[tuple[int, int]] = []
    for start, stop in runs(melody.contour.voiced):
        cuts = start + np.flatnonzero(melody.dips[start:stop] > ARTICULATION_DB)
        cuts = cuts[(cuts >= start + DIP_REACH) & (cuts <= stop - DIP_REACH)]
        pieces += pairwise([start, *cuts.tolist(), stop])
    return pieces


def _staircase(pitch: Floats, steadiness: Floats) -> list[int]:
    """The edges of the best-fitting steps, where each step costs as much as a brief semitone."""
    if np.ptp(pitch) < SAME_PITCH:
        return [0, len(pitch)]
    heights = np.unique(np.round(pitch, 1))
    total, began = np.zeros(len(heights)), np.zeros(len(heights), int)
    best, step_start = 0.0, [0]
    for first in range(0, len(pitch), 1000):
        block = slice(first, first + 1000)
        # Gliding frames keep a little weight, which puts an edge halfway along its glide.
        misfit = np.minimum(np.abs(pitch[block, None] - heights), 2)
        for frame, cost in enumerate(misfit * (steadiness[block, None] + 0.05), first):
            began[total > best + _LEAST_HELD] = frame
            np.minimum(total, best + _LEAST_HELD, out=total)
            total += cost
            winner = total.argmin()
            best = total.item(winner)
            step_start.append(began.item(winner))
    edges = [len(pitch)]
    while edges[-1]:
        edges.append(step_start[edges[-1]])
    return edges[::-1]


def _without_scoops(melody: Melody, edges: list[int]) -> list[tuple[int, int]]:
    """Joins each step that only leads to the next one, or trails off the last, to that note."""
    spans: list[tuple[int, int]] = []
    for start, stop in reversed(list(pairwise(edges))):
        if spans and (
            _belongs_to(melody, (start, stop), spans[-1])
            or (len(spans) == 1 and _belongs_to(melody, spans[0], (start, stop)))
        ):
            stop = spans.pop()[1]
        spans.append((start, stop))
    return spans[::-1]


def _belongs_to(melody: Melody, step: tuple[int, int], note: tuple[int, int]) -> bool:
    steadiness = melody.steadiness[slice(*step)]
    # Only the part of a long note that adjoins matters, which also keeps the work linear.
    note = (max(note[0], step[0] - 100), min(note[1], step[1] + 100))
    distance = abs(melody.pitch(*step) - melody.pitch(*note))
    if distance < SAME_PITCH or len(steadiness) < SHORTEST:
        return True
    if np.count_nonzero(steadiness > _FLAT) >= max(3, 0.4 * len(steadiness)):
        return False
    held = steadiness.sum()
    is_slight = held < min(_SCOOP_HELD, melody.steadiness[slice(*note)].sum() / 2)
    return held < _LEAST_HELD or (is_slight and distance < _SCOOP_SEMITONES)


def _arrival(melody: Melody, start: int, stop: int) -> int:
    """Where a listener hears the note begin: on its vowel, or else when its pitch settles."""
    frames = np.arange(start, start + min(_LONGEST_ATTACK, (stop - start) // 3) + 1)
    if (loudness := melody.contour.loudness) is not None:
        rise = loudness.take(frames + 2, mode="clip") - loudness.take(frames - 2, mode="clip")
        if rise.max() > ARTICULATION_DB:
            return int(frames[rise.argmax()])
    settled = frames[melody.steadiness[frames] > 0.3]
    return int(settled[0] if len(settled) else frames[-1])
