"""Intonation against a score: each note's error in the performer's own key."""

import numpy as np

from analysis.audio.alignment import Alignment
from analysis.audio.contour import Floats, fold
from analysis.descriptors.intonation import FEWEST_NOTES, TOO_FEW_NOTES, trend
from analysis.descriptors.measurement import Measurements, all_missing
from analysis.descriptors.passages import Judgement

_WRONG_CENTS = 50
_FROM_NOTES = (
    "score_note_error",
    "score_note_error_median",
    "score_note_error_max",
    "score_interval_error",
    "score_interval_error_max",
    "score_wrong_share",
    "score_worst_passage_error",
    "score_worst_passage_time",
    "score_drift",
    "score_rhythm_error",
    "score_shortest_note",
)


def score_intonation(alignment: Alignment) -> Measurements:
    has_enough = len(alignment.notes) >= FEWEST_NOTES
    return {
        **(_note_errors(alignment) if has_enough else all_missing(_FROM_NOTES, TOO_FEW_NOTES)),
        "score_completeness": len(alignment.notes) / len(alignment.score),
        "score_key_distance": 100 * abs(float(fold(alignment.transposition, 12))),
        "score_transposition": alignment.transposition,
    }


def _note_errors(alignment: Alignment) -> Measurements:
    errors = np.array([note.error_cents for note in alignment.notes])
    sizes, intervals = np.abs(errors), np.abs(fold(np.diff(errors), 1200))
    worst = Judgement(alignment.notes, errors, against_score=True).worst_passage()
    wrong = np.count_nonzero(sizes > _WRONG_CENTS) + len(alignment.dropped)
    indices = [note.score_index for note in alignment.notes]
    onsets = np.array([note.onset for note in alignment.notes])
    paces = _relative(np.diff(onsets) / np.diff(alignment.score.onsets[indices]))
    durations = np.array([note.duration for note in alignment.notes])
    lengths = _relative(durations / alignment.score.lengths[indices])
    return {
        "score_note_error": sizes.mean(),
        "score_note_error_median": np.median(sizes),
        "score_note_error_max": sizes.max(),
        "score_interval_error": intervals.mean(),
        "score_interval_error_max": intervals.max(),
        "score_wrong_share": wrong / len(alignment.covered),
        "score_worst_passage_error": abs(worst.cents),
        "score_worst_passage_time": worst.start,
        "score_drift": abs(trend(alignment.notes, errors)),
        "score_rhythm_error": np.abs(np.log2(paces)).mean(),
        "score_shortest_note": 0.0 if alignment.dropped else lengths.min(),
    }


def _relative(values: Floats) -> Floats:
    return values / np.median(values)
