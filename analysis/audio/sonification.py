"""A contour as sound: to rate a clip that has no audio, and to check a tracked pitch by ear."""

import numpy as np
import soxr

from analysis.audio.contour import Contour
from analysis.audio.decoding import Recording

RATE = 22_050
_HARMONICS = (1.0, 0.5, 0.33, 0.2, 0.12, 0.06)  # enough for a phone to carry a bass note
_PEAK = 0.5
_BLOCK = 10 * RATE


def sonify(contour: Contour, *, name: str = "the contour") -> Recording:
    """A plain tone that follows the pitch and is silent where there is none."""
    samples = np.zeros(round(contour.duration * RATE), np.float32)
    contour = contour.at_standard_step()
    times, sounding = contour.times, contour.voiced.astype(float)
    if not sounding.any():
        return Recording(samples[None], RATE, name)
    pitch = np.interp(times, times[contour.voiced], contour.hz[contour.voiced])
    cycles = np.zeros(1)
    for first in range(0, len(samples), _BLOCK):
        block = samples[first : first + _BLOCK]
        moments = (first + np.arange(len(block))) / RATE
        hz = np.interp(moments, times, pitch)
        cycles = (cycles[-1] + np.cumsum(hz) / RATE) % 1
        phase = (2 * np.pi * cycles).astype(np.float32)
        for harmonic, amplitude in enumerate(_HARMONICS, 1):
            block += amplitude * np.sin(harmonic * phase) * (harmonic * hz < RATE / 2)
        block *= _PEAK / sum(_HARMONICS) * np.interp(moments, times, sounding)
    return Recording(samples[None], RATE, name)


def beside_contour(recording: Recording, contour: Contour) -> Recording:
    """The recording on the left, and on the right its contour as a tone of the same power."""
    sound = soxr.resample(recording.mono(), recording.rate, RATE)
    tone = np.zeros_like(sound)
    made = sonify(contour).samples[0, : len(sound)]
    if made.any():
        tone[: len(made)] = made * (sound.std() / made.std())
    return Recording(np.stack([sound, tone]), RATE, recording.name)
