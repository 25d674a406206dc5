"""Pitch tracking: a tracker's rough pitch, cleaned, then measured to a cent from the harmonics."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from analysis.audio.contour import STEP, Contour, Floats, moving_median, runs, to_midi
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.audio.spectrum import (
    HARMONICS,
    HOP,
    RATE,
    Samples,
    harmonic_peaks,
    levels,
    loudness,
    power_spectra,
)

if TYPE_CHECKING:
    from swift_f0 import SwiftF0

_SHORTEST_SOUND = 5  # frames
_TAIL_DB = 15  # this far below the sound before it, an ending is the room and not the performer
_TAIL_MEMORY = 200  # frames
_LONGEST_TAIL = 60  # frames
_OCTAVE_REACH = 20  # frames on each side that vote on a frame's octave
_AUDIBLE_SHARE = 0.01  # of the harmonics' power, in the odd ones: the lower octave is real


def track_pitch(signal: Samples, settings: PitchSettings = DEFAULT_PITCH) -> Contour:
    """The contour of a signal from `spectrum.analysis_signal`."""
    level = levels(signal)
    if len(level) < _SHORTEST_SOUND or not signal.any():
        return Contour(np.zeros(len(level)))
    hz, confidence = (_swift_f0 if settings.method == "swift-f0" else _pyin)(signal, settings)
    hz = _in_right_octave(signal, np.where(confidence >= settings.voicing, hz, 0))
    return _measured(signal, _without_tails(hz, level))


@cache
def _network() -> "SwiftF0":
    from swift_f0 import SwiftF0

    return SwiftF0(threads=1, spin=False)  # clips, not threads, share the cores


def _swift_f0(signal: Samples, settings: PitchSettings) -> tuple[Floats, Floats]:
    from swift_f0 import FRAME_PERIOD, concat

    stream = _network().stream(settings.min_hz, settings.max_hz)
    size = 5 * RATE  # pieces that stay in the processor's cache take a fifth less time
    pieces = [stream.push(signal[at : at + size], RATE) for at in range(0, len(signal), size)]
    track = concat([*pieces, stream.flush()])
    times = np.arange(len(signal) // HOP) * STEP
    nearest = np.minimum(np.rint(times / FRAME_PERIOD).astype(int), len(track.pitch_hz) - 1)
    return track.pitch_hz[nearest], np.interp(times, track.timestamps, track.confidence)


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


def _without_tails(hz: Floats, level: Floats) -> Floats:
    """Drops blips, and the faint end of a phrase's last note, which is mostly the room's echo."""
    hz = hz.copy()
    for start, stop in runs(hz > 0):
        loud = level[max(start, stop - _TAIL_MEMORY) : stop].max() - _TAIL_DB
        tail = min(int(np.argmax(level[start:stop][::-1] >= loud)), _LONGEST_TAIL)
        ending = to_midi(hz[stop - tail - 1 : stop])
        is_new_note = np.count_nonzero(np.abs(ending - ending[0]) > 0.7) > 3 * _SHORTEST_SOUND
        end = stop if is_new_note else stop - tail
        hz[end if end - start >= _SHORTEST_SOUND else start : stop] = 0
    return hz


def _in_right_octave(signal: Samples, hz: Floats) -> Floats:
    """Moves a brief octave leap back to its neighbours, unless the spectrum shows it is real."""
    voiced = np.flatnonzero(hz)
    if not len(voiced):
        return hz
    midi = to_midi(hz[voiced])
    leap = np.zeros_like(hz)
    leap[voiced] = midi - moving_median(midi, _OCTAVE_REACH)
    hz = hz.copy()
    for frames, power in power_spectra(signal, np.flatnonzero(np.abs(np.abs(leap) - 12) < 1)):
        lower = np.where(leap[frames] > 0, hz[frames] / 2, hz[frames])
        strength = harmonic_peaks(power, lower)[1]
        is_real = strength[:, ::2].sum(axis=1) > _AUDIBLE_SHARE * strength.sum(axis=1)
        hz[frames] = np.where(is_real, lower, 2 * lower)
    return hz


def _measured(signal: Samples, rough: Floats) -> Contour:
    """The least-squares fundamental of the harmonics' frequencies, weighted by their power."""
    hz, loud = rough.copy(), np.zeros(len(rough))
    for frames, power in power_spectra(signal, np.arange(len(rough))):
        loud[frames] = loudness(power)
        is_voiced = rough[frames] > 0
        guess = rough[frames[is_voiced]]
        found, strength = harmonic_peaks(power[is_voiced], guess)
        total = strength @ HARMONICS**2
        fitted = np.divide((strength * found) @ HARMONICS, total, out=guess, where=total > 0)
        hz[frames[is_voiced]] = fitted
    return Contour(hz, STEP, loud)
