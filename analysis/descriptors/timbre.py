"""Tone quality: harmonicity and spectral shape up to 8 kHz, and how steady they are in notes."""

from collections.abc import Sequence

import numpy as np

from analysis.audio.contour import Contour, Floats
from analysis.audio.melody import Note
from analysis.audio.spectrum import (
    BIN_HZ,
    HARMONICS,
    SIZE,
    Samples,
    harmonic_power,
    power_spectra,
    window_correlation,
)
from analysis.descriptors.measurement import Measurements, Missing

_MEASURES = ("harmonicity", "spectral_centroid", "spectral_slope", "spectral_flatness", "ring")
_EVERY = 3  # frames: closer ones overlap too much to add anything
_FREQUENCIES = (np.arange(SIZE // 2 + 1) * BIN_HZ).astype(np.float32)
_AUDIBLE = slice(3, round(7500 / BIN_HZ))  # the resampler takes the edge off the rest
_LOW, _RING = slice(3, round(2000 / BIN_HZ)), slice(round(2000 / BIN_HZ), round(4000 / BIN_HZ))
_FLOOR = 1e-8  # of a frame's strongest bin, so that what a codec has emptied stays finite
_MOST_PERIODIC = 0.9999


def timbre(signal: Samples, contour: Contour, notes: Sequence[Note]) -> Measurements:
    """Of a take with at least one note."""
    spans = [np.arange(note.frames.start, note.frames.stop) for note in notes]
    # A note's first and last frames hear its neighbours.
    spans = [span[len(span) // 8 + 1 : -1 - len(span) // 8 : _EVERY] for span in spans]
    blocks = power_spectra(signal, np.concatenate(spans))
    values = np.concatenate([_shape(power, contour.hz[frames]) for frames, power in blocks])
    by_note = np.split(values, np.cumsum([len(span) for span in spans[:-1]]))
    means = np.array([note.mean(axis=0) for note in by_note])
    within = np.average([note.std(axis=0) for note in by_note], 0, [len(span) for span in spans])
    measured: Measurements = {}
    for column, name in enumerate(_MEASURES):
        measured[name] = values[:, column].mean()
        measured[f"{name}_within_notes"] = within[column]
        measured[f"{name}_between_notes"] = (
            means[:, column].std(ddof=1) if len(notes) > 1 else Missing("it has only one note")
        )
    return measured


def _shape(power: Samples, hz: Floats) -> Floats:
    """Frames × `_MEASURES`."""
    power = power + _FLOOR * power.max(axis=1, keepdims=True)
    audible, frequencies = power[:, _AUDIBLE], _FREQUENCIES[_AUDIBLE]
    magnitude = np.sqrt(audible)
    return np.column_stack(
        [
            _harmonicity(power, hz),
            magnitude @ frequencies / magnitude.sum(axis=1),
            _slope(power, hz),
            10 * (np.log10(audible).mean(axis=1) - np.log10(audible.mean(axis=1))),
            10 * np.log10(power[:, _RING].sum(axis=1) / power[:, _LOW].sum(axis=1)),
        ]
    )


def _harmonicity(power: Samples, hz: Floats) -> Floats:
    """Periodic over other power, from the autocorrelation at one period (Boersma's method)."""
    phases = (2 * np.pi / hz).astype(np.float32)[:, None] * _FREQUENCIES[_AUDIBLE]
    audible = power[:, _AUDIBLE]
    correlation = (audible * np.cos(phases)).sum(axis=1) / audible.sum(axis=1)
    periodic = np.clip(correlation / window_correlation(1 / hz), 1 - _MOST_PERIODIC, _MOST_PERIODIC)
    return 10 * np.log10(periodic / (1 - periodic))


def _slope(power: Samples, hz: Floats) -> Floats:
    """In dB an octave, over the first harmonics that lie below the top of the spectrum."""
    is_heard = (hz[:, None] * HARMONICS < _AUDIBLE.stop * BIN_HZ) | (HARMONICS <= 2)
    decibels = 10 * np.log10(harmonic_power(power, hz))
    octaves = np.log2(HARMONICS) * is_heard
    centred = (octaves - (octaves.sum(axis=1) / is_heard.sum(axis=1))[:, None]) * is_heard
    return (centred * decibels).sum(axis=1) / (centred**2).sum(axis=1)
