"""Pitch tracking: a tracker's rough pitch, cleaned, then measured to a cent from the harmonics."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from analysis.audio.abridging import abridge
from analysis.audio.cleaning import SHORTEST_SOUND, bridged, without_faint_ends, without_strays
from analysis.audio.contour import STEP, Contour, Floats, moving_median, to_midi
from analysis.audio.drones import without_drone
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.audio.spectrum import (
    BIN_HZ,
    HARMONICS,
    HOP,
    RATE,
    Samples,
    harmonic_peaks,
    harmonic_power,
    levels,
    loudness,
    power_spectra,
    top_peak,
)

if TYPE_CHECKING:
    from swift_f0 import SwiftF0

_PIECE = 5 * RATE  # samples: pieces that stay in the processor's cache take a fifth less time
_KNOCK = 10  # frames: a briefer sound does not count as the take's loudest
_FAINT_DB, _MOST_GAIN_DB = -20, 40
_BREATH = 0.04  # of the local amplitude
_PURE_DB = 20  # further below the loudest frame, a pure tone is a hum in the room
_IMPURITY = 0.05  # the share of power between harmonics at which confidence is 0
_LOWEST_PURE = 140  # Hz: a rumble looks like anything lower
_OCTAVE_REACH = 20  # frames on each side that vote on a frame's octave
_AUDIBLE_SHARE = 0.01  # of the harmonics' power
_PLAIN_SHARE = 0.04
_LOWEST_RESOLVED = 70  # Hz: closer harmonics blur together


def track_pitch(signal: Samples, settings: PitchSettings = DEFAULT_PITCH) -> Contour:
    """The contour of a signal from `spectrum.analysis_signal`."""
    level = levels(signal)
    if len(level) < SHORTEST_SOUND or not signal.any():
        return Contour(np.zeros(len(level)))
    loudest = float(moving_median(np.pad(level, 1, "minimum"), _KNOCK).max())
    tracker = _swift_f0 if settings.method == "swift-f0" else _pyin
    rough, confidence = tracker(_raised(signal, loudest), settings)
    rough = np.where(confidence >= settings.voicing, rough, 0)
    if settings.method == "swift-f0":
        rough = _with_pure_tones(signal, rough, level, settings)
    rough = without_drone(signal, rough, level, loudest)
    hz, loud = _measured(signal, bridged(rough, level), settings)
    return Contour(without_faint_ends(without_strays(hz), level), STEP, loud)


def _raised(signal: Samples, loudest: float) -> Samples:
    """Where a knock set the peak, the performance may be so faint as to pass for silence."""
    gain = min(_FAINT_DB - loudest, _MOST_GAIN_DB)
    return (signal * 10 ** (gain / 20)).clip(-1, 1) if gain > 0 else signal


@cache
def _network() -> "SwiftF0":
    from swift_f0 import SwiftF0

    return SwiftF0(threads=1, spin=False)  # clips, not threads, share the cores


def _swift_f0(signal: Samples, settings: PitchSettings) -> tuple[Floats, Floats]:
    from swift_f0 import FRAME_PERIOD, concat

    stream = _network().stream(settings.min_hz, settings.max_hz)
    short = abridge(signal)
    pieces = [
        stream.push(_with_breath(short.signal[at : at + _PIECE]), RATE)
        for at in range(0, len(short.signal), _PIECE)
    ]
    track = concat([*pieces, stream.flush()])
    times = short.times(np.arange(len(signal) // HOP, dtype=float) * STEP)
    nearest = np.minimum(np.rint(times / FRAME_PERIOD).astype(int), len(track.pitch_hz) - 1)
    return track.pitch_hz[nearest], np.interp(times, track.timestamps, track.confidence)


def _with_breath(sound: Samples) -> Samples:
    """The network has only heard real rooms, and doubts a tone that has no noise around it."""
    hops = np.pad(sound, (0, -len(sound) % HOP)).reshape(-1, HOP)
    amplitude = np.repeat(np.sqrt(np.mean(hops**2, axis=1)), HOP)[: len(sound)]
    return sound + _BREATH * amplitude * _noise()[: len(sound)]


@cache
def _noise() -> Samples:
    return np.random.default_rng(0).standard_normal(_PIECE, np.float32)


def _pyin(signal: Samples, settings: PitchSettings) -> tuple[Floats, Floats]:
    import librosa

    size, margin = 3000, 100  # frames: in pieces, since pYIN keeps every state of every frame
    count = len(signal) // HOP
    hz, confidence = np.zeros(count), np.zeros(count)
    for first in range(0, count, size):
        start, stop = max(0, first - margin), min(count, first + size)
        piece, voiced, probability = librosa.pyin(
            signal[start * HOP : (stop + margin) * HOP],
            fmin=settings.min_hz,
            fmax=settings.max_hz,
            sr=RATE,
            frame_length=max(1024, 2 * round(RATE / settings.min_hz) + 4),
            hop_length=HOP,
            resolution=0.25,
            fill_na=None,
        )
        kept = slice(first - start, stop - start)
        hz[first:stop] = piece[kept]
        # Its probabilities run low on real voices, so its own decision counts for more than half.
        confidence[first:stop] = np.where(voiced, 0.6 + 0.4 * probability, 0.6 * probability)[kept]
    return hz, confidence


def _with_pure_tones(signal: Samples, hz: Floats, level: Floats, settings: PitchSettings) -> Floats:
    """The network doubts a whistle or a high flute, whose pitch is plainly its strongest peak."""
    hz = hz.copy()
    doubted = np.flatnonzero((hz == 0) & (level > level.max() - _PURE_DB))
    for frames, power in power_spectra(signal, doubted):
        top = top_peak(power)
        harmonics = top[:, None] * HARMONICS[:4] / BIN_HZ
        bins = np.rint(harmonics[:, :, None] + np.arange(-2, 3)).reshape(len(top), -1).astype(int)
        inside = np.take_along_axis(power, bins.clip(max=power.shape[1] - 1), axis=1).sum(axis=1)
        is_pure = inside / power.sum(axis=1) > 1 - _IMPURITY * (1 - settings.voicing)
        is_allowed = (top >= max(settings.min_hz, _LOWEST_PURE)) & (top <= settings.max_hz)
        hz[frames] = np.where(is_pure & is_allowed, top, 0)
    return hz


def _measured(signal: Samples, rough: Floats, settings: PitchSettings) -> tuple[Floats, Floats]:
    """Each frame's pitch and loudness, from its spectrum."""
    hz, loud, leaps = rough.copy(), np.zeros(len(rough)), _octave_leaps(rough)
    for frames, power in power_spectra(signal, np.arange(len(rough))):
        loud[frames] = loudness(power)
        power, frames = power[rough[frames] > 0], frames[rough[frames] > 0]
        moved = _in_right_octave(power, rough[frames], leaps[frames])
        is_allowed = (moved >= settings.min_hz) & (moved <= settings.max_hz)
        hz[frames] = _fitted(power, np.where(is_allowed, moved, rough[frames]))
    return hz, loud


def _octave_leaps(hz: Floats) -> Floats:
    """1 where a frame lies an octave above most of its neighbours, -1 where below, else 0."""
    leaps = np.zeros_like(hz)
    if hz.any():
        midi = to_midi(hz[hz > 0])
        distance = midi - moving_median(midi, _OCTAVE_REACH)
        leaps[hz > 0] = np.sign(distance) * (np.abs(np.abs(distance) - 12) < 1)
    return leaps


def _in_right_octave(power: Samples, hz: Floats, leaps: Floats) -> Floats:
    """Of two octaves, the lower is real if its odd harmonics sound. A leap needs less proof."""
    lower = np.where(leaps < 0, hz, hz / 2)
    strength = harmonic_power(power, lower)
    odd, total = np.sort(strength[:, ::2], axis=1), strength.sum(axis=1)
    is_audible = odd.sum(axis=1) > _AUDIBLE_SHARE * total
    # Two odd harmonics, since one may be a hum or the last note's echo.
    is_plain = (odd[:, -2] > _PLAIN_SHARE * total) & (lower > _LOWEST_RESOLVED)
    return np.where(np.where(leaps == 0, is_plain, is_audible), lower, 2 * lower)


def _fitted(power: Samples, hz: Floats) -> Floats:
    """The least-squares fundamental of the harmonics' frequencies, weighted by their power."""
    found, strength = harmonic_peaks(power, hz)
    total = strength @ HARMONICS**2
    return np.divide((strength * found) @ HARMONICS, total, out=hz.copy(), where=total > 0)
