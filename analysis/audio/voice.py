"""A synthetic singing voice, for sample studies and for tests that need a known truth.

Pitch glides between notes, scoops into phrases, wanders slightly and gains vibrato on long notes.
The sound is a breathy harmonic source shaped by the formants of a vowel, in a small room.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import fftconvolve

RATE = 22050
CONTROL_RATE = 245  # divides RATE
MARGIN_SECONDS = 0.25
HIGHEST_HARMONIC_HZ = 5500
# The first four formants of an adult male, in Hz. "l" joins the syllables.
FORMANTS = {
    "a": (700, 1150, 2600, 3300),
    "e": (450, 1800, 2500, 3300),
    "i": (310, 2100, 2800, 3400),
    "o": (460, 820, 2600, 3200),
    "u": (340, 720, 2500, 3200),
    "l": (330, 1150, 2700, 3300),
}
HIGH_FORMANTS = (4200, 5200)  # the same for every vowel
BANDWIDTHS = (90, 110, 160, 220, 400, 600)


@dataclass(frozen=True)
class SungNote:
    """`midi` may be fractional, which is how a note is made sharp or flat. None is a breath."""

    midi: float | None
    seconds: float
    vowel: str = "a"


@dataclass(frozen=True)
class Voice:
    """`formant_scale` is about 1 for a man and 1.17 for a woman."""

    formant_scale: float = 1.0
    vibrato_hz: float = 5.5
    vibrato_cents: float = 20.0
    wander_cents: float = 5.0
    breathiness: float = 0.03


def sing(notes: Sequence[SungNote], voice: Voice, *, seed: int) -> np.ndarray:
    """Mono float32 samples at RATE, with a short silence before and after."""
    rng = np.random.default_rng(seed)
    notes = [SungNote(None, MARGIN_SECONDS), *notes, SungNote(None, MARGIN_SECONDS)]
    lengths = [round(note.seconds * CONTROL_RATE) for note in notes]
    age = np.concatenate([np.arange(length) / CONTROL_RATE for length in lengths])
    written = np.repeat([np.nan if note.midi is None else note.midi for note in notes], lengths)
    hz = 440 * 2 ** ((_sung_pitch(written, age, voice, rng) - 69) / 12)

    in_consonant = age < 0.05
    formants = np.repeat([FORMANTS[note.vowel] for note in notes], lengths, axis=0).astype(float)
    formants[in_consonant] = FORMANTS["l"]
    formants = np.hstack([_smooth(formants, 0.015), np.tile(HIGH_FORMANTS, (len(formants), 1))])
    formants *= voice.formant_scale
    level = _smooth(np.isfinite(written) * np.where(in_consonant, 0.45, 1.0), 0.018)
    level *= 1 + 0.08 * _wander(len(level), 0.12, rng)

    samples = _in_a_room(_vocal_sound(hz, formants, level, voice, rng), rng)
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)


def _sung_pitch(
    written: np.ndarray, age: np.ndarray, voice: Voice, rng: np.random.Generator
) -> np.ndarray:
    """Semitones at the control rate, carried through the breaths."""
    frames = np.arange(len(written))
    sounding = np.isfinite(written)
    glided = _smooth(np.interp(frames, frames[sounding], written[sounding]), 0.018)
    scoop = -1.2 * _smooth((~sounding).astype(float), 0.04)
    vibrato_rate = voice.vibrato_hz * (1 + 0.05 * _wander(len(frames), 0.3, rng))
    vibrato = np.sin(2 * np.pi * np.cumsum(vibrato_rate) / CONTROL_RATE)
    vibrato *= voice.vibrato_cents * _smooth(np.clip((age - 0.18) / 0.3, 0, 1), 0.03)
    wander = voice.wander_cents * _wander(len(frames), 0.06, rng)
    jitter = 2.5 * _wander(len(frames), 0.005, rng)
    return glided + scoop + (vibrato + wander + jitter) / 100


def _vocal_sound(
    hz: np.ndarray, formants: np.ndarray, level: np.ndarray, voice: Voice, rng: np.random.Generator
) -> np.ndarray:
    partials = hz[:, None] * np.arange(1, int(HIGHEST_HARMONIC_HZ / hz.min()) + 1)
    amplitudes = (partials < HIGHEST_HARMONIC_HZ) * (partials / hz[:, None]) ** -1.0
    for centre, bandwidth in zip(formants.T[:, :, None], BANDWIDTHS, strict=True):
        amplitudes *= centre**2 / np.hypot(centre**2 - partials**2, bandwidth * partials)
    # A singer evens out the boost that a harmonic gets from landing on a formant.
    amplitudes *= (level / np.linalg.norm(amplitudes, axis=1))[:, None]

    control_frames = np.arange(len(hz))
    moments = np.arange(len(hz) * RATE // CONTROL_RATE) * CONTROL_RATE / RATE
    phase = 2 * np.pi * np.cumsum(np.interp(moments, control_frames, hz)) / RATE
    cycle = (phase % (2 * np.pi)).astype(np.float32)
    # Amplitudes are interpolated by their slopes, in single precision, which is twice as quick.
    frames, within = np.divmod(moments, 1)
    lengths = np.bincount(frames.astype(int), minlength=len(hz))
    slopes = np.diff(amplitudes, axis=0, append=amplitudes[-1:])
    sums = np.zeros((2, len(moments)), np.float32)
    for harmonic, both in enumerate(np.stack([amplitudes.T, slopes.T], 1, dtype=np.float32), 1):
        wave = np.sin(harmonic * cycle)
        for total, weights in zip(sums, both, strict=True):
            total += weights.repeat(lengths) * wave
    sound = sums[0] + within * sums[1]
    # Breath noise comes in puffs, one for each opening of the vocal folds.
    breath = gaussian_filter1d(rng.standard_normal(len(moments)), 0.9) * (1 + np.cos(cycle)) / 2
    return sound + voice.breathiness * breath * np.interp(moments, control_frames, level)


def _in_a_room(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    seconds = np.arange(RATE // 4) / RATE
    reflections = rng.standard_normal(len(seconds)) * np.exp(-seconds / 0.045) * (seconds > 0.008)
    echo = fftconvolve(samples, reflections / np.linalg.norm(reflections))[: len(samples)]
    return samples + 0.12 * echo + 4e-4 * rng.standard_normal(len(samples))


def _smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    return gaussian_filter1d(values, seconds * CONTROL_RATE, axis=0, mode="nearest")


def _wander(length: int, seconds: float, rng: np.random.Generator) -> np.ndarray:
    """Noise with a deviation of 1 that changes over about `seconds`."""
    noise = _smooth(rng.standard_normal(length), seconds)
    return noise / noise.std()
