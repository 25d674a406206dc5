"""All that a browser needs to draw a take, as plain data."""

import math
from typing import Any

import numpy as np

from analysis.audio.alignment import Alignment
from analysis.audio.contour import Contour, fold
from analysis.audio.melody import Note
from analysis.audio.take import Take
from analysis.descriptors.passages import OFF_CENTS, Judgement, judge
from analysis.files.plain import plain

MOST_POINTS = 12_000


def take_drawing(take: Take, *, most_points: int = MOST_POINTS) -> dict[str, Any]:
    """Times are in seconds, and pitches are MIDI numbers as they sounded.

    The performer's own semitones lie `tuning_cents` above whole numbers. A note's `target` is the
    pitch that it aimed at, if it was judged. `score` holds the score's notes where and in the key
    that they were performed; a dropped one has no length.
    """
    judgement = judge(take)
    aligned = take.alignment if judgement else None
    notes = [*aligned.notes, *aligned.inserted] if aligned else take.notes
    passages = judgement.passages() if judgement else []
    return plain(
        {
            "duration": round(take.contour.duration, 3),
            "contour": _thinned(take.contour.at_standard_step(), most_points),
            "tuning_cents": round(judgement.tuning_cents, 1) if judgement else None,
            "tuning_hz": round(judgement.tuning_hz, 1) if judgement else None,
            "off_cents": OFF_CENTS,
            "against_score": aligned is not None,
            "notes": _notes(notes, judgement),
            "score": _score_notes(aligned) if aligned else [],
            "passages": [plain(found) | {"direction": found.direction} for found in passages],
        }
    )


def _thinned(contour: Contour, most_points: int) -> dict[str, Any]:
    every = max(1, math.ceil(len(contour.hz) / most_points))
    return {"step": round(every * contour.step, 6), "midi": contour.midi[::every].round(2)}


def _notes(notes: list[Note], judgement: Judgement | None) -> list[dict[str, Any]]:
    errors = dict(zip(judgement.notes, judgement.errors, strict=True)) if judgement else {}
    return [
        {
            "onset": note.onset,
            "offset": note.offset,
            "midi": round(note.midi, 2),
            "error_cents": round(errors[note], 1) if note in errors else None,
            "target": round(note.midi - errors[note] / 100, 2) if note in errors else None,
            "score_index": getattr(note, "score_index", None),
        }
        for note in sorted(notes, key=lambda note: note.onset)
    ]


def _score_notes(aligned: Alignment) -> list[dict[str, Any]]:
    """Each in the octave that was performed; a dropped one in that of the note before."""
    performed = {note.score_index: note for note in aligned.notes}
    targets = aligned.score.midi + aligned.transposition
    rows, time, octaves = [], aligned.notes[0].onset, 0.0
    for index in aligned.covered:
        onset = time
        if note := performed.get(index):
            distance = note.midi - targets[index]
            onset, time, octaves = note.onset, note.offset, float(distance - fold(distance, 12))
        midi = np.round(targets[index] + octaves, 2)
        rows.append(
            {"index": index, "onset": onset, "offset": time, "midi": midi, "dropped": note is None}
        )
    return rows
