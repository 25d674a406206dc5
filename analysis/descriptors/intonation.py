"""Intonation without a score: how notes sit on the take's own semitones, and how that changes."""

from collections.abc import Sequence

import numpy as np

from analysis.audio.contour import STEP, Floats, fold, moving_median
from analysis.audio.melody import Melody, Note
from analysis.audio.vibrato import Vibrato
from analysis.descriptors.measurement import Measurement, Measurements, Missing, all_missing
from analysis.descriptors.passages import (
    OFF_CENTS,
    Judgement,
    fit_grid,
    judge_unaided,
    pitches,
    scale_errors,
    weights,
)

FEWEST_NOTES = 3
TOO_FEW_NOTES = f"it has fewer than {FEWEST_NOTES} notes"

_MEDIAN_REACH = 9  # frames on each side: a median of about 0.18 s, one cycle of vibrato
_WINDOW = 200  # voiced frames
_DRIFT_NOTES = 3  # on each side, which set the local tuning
_FROM_NOTES = (
    "note_error",
    "scale_error",
    "interval_error",
    "off_share",
    "worst_passage_error",
    "worst_passage_time",
    "drift",
    "drift_signed",
)


def intonation(melody: Melody, notes: Sequence[Note]) -> Measurements:
    """Of a take with at least one note."""
    judgement = judge_unaided(notes)
    has_enough = len(judgement.notes) >= FEWEST_NOTES
    return {
        **(_note_errors(judgement) if has_enough else all_missing(_FROM_NOTES, TOO_FEW_NOTES)),
        **_focus(melody),
        **_steadiness(melody, judgement.notes),
        **_vibrato(melody.vibrato, np.count_nonzero(melody.contour.voiced) * STEP),
        "reference_hz": judgement.tuning_hz,
    }


def trend(notes: Sequence[Note], cents: Floats) -> float:
    """The change from the first note to the last, by the median slope over half the take."""
    times = np.array([note.onset for note in notes])
    half = (len(notes) + 1) // 2
    slopes = (cents[half:] - cents[:-half]) / (times[half:] - times[:-half])
    return float(np.median(slopes) * np.ptp(times))


def _note_errors(judgement: Judgement) -> Measurements:
    midi, weight = pitches(judgement.notes), weights(judgement.notes)
    from_grid = np.abs(fold(midi - fit_grid(midi, weight), 1))
    # Tonics count from the first note, so that transposing the take changes nothing.
    from_scales = np.abs(scale_errors(midi, midi[0] + np.arange(0, 12, 0.05)))
    intervals = np.abs(fold(np.diff(midi), 1))
    worst = judgement.worst_passage()
    drift = trend(judgement.notes, 100 * _followed_tuning(midi, weight))
    return {
        "note_error": 100 * np.average(from_grid, weights=weight),
        "scale_error": 100 * (from_scales @ weight).min() / weight.sum(),
        "interval_error": 100 * np.average(intervals, weights=np.minimum(weight[:-1], weight[1:])),
        "off_share": np.average(np.abs(judgement.errors) >= OFF_CENTS, weights=weight),
        "worst_passage_error": abs(worst.cents),
        "worst_passage_time": worst.start,
        "drift": abs(drift),
        "drift_signed": drift,
    }


def _followed_tuning(midi: Floats, weight: Floats) -> Floats:
    """Each note's offset from the grid, followed past the quarter tone where it would wrap."""
    phases = weight * np.exp(2j * np.pi * midi)
    local = np.convolve(phases, np.hanning(2 * _DRIFT_NOTES + 3)[1:-1])[_DRIFT_NOTES:-_DRIFT_NOTES]
    tuning = np.unwrap(np.angle(local)) / (2 * np.pi)
    return tuning + fold(midi - tuning, 1)


def _focus(melody: Melody) -> Measurements:
    midi = melody.contour.midi[melody.contour.voiced]
    running = np.append(0, np.cumsum(np.exp(2j * np.pi * moving_median(midi, _MEDIAN_REACH))))
    size = min(_WINDOW, len(midi))
    local = np.abs(running[size:] - running[:-size]) / size
    return {
        "grid_focus": abs(running[-1]) / len(midi),
        "local_focus": local.mean(),
        "worst_focus": local.min(),
    }


def _steadiness(melody: Melody, notes: Sequence[Note]) -> Measurements:
    wobbles, slides = [], []
    for note in notes:
        centre = melody.centre[note.frames]
        third = len(centre) // 3
        wobbles.append(np.abs(centre - note.midi).clip(max=1).mean())
        slides.append(abs(centre[-third:].mean() - centre[:third].mean()))
    weight = weights(notes)
    return {
        "note_wobble": 100 * np.average(wobbles, weights=weight),
        "note_slide": 100 * np.average(slides, weights=weight),
        "held_share": melody.steadiness[melody.contour.voiced].mean(),
    }


def _vibrato(vibrato: Vibrato, pitched_seconds: float) -> Measurements:
    rate: Measurement = Missing("it has no vibrato")
    extent = rate
    if len(vibrato.seconds):
        rate, extent = 1 / (2 * vibrato.seconds.mean()), float(np.median(vibrato.cents))
    return {
        "vibrato_share": vibrato.seconds.sum() / pitched_seconds,
        "vibrato_rate": rate,
        "vibrato_extent": extent,
    }
