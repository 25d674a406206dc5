"""The signal that all analysis reads, and its levels, spectra and harmonics frame by frame.

It is mono at 16 kHz with its peak at 1, so that neither a file's sample rate nor its gain shows in
a descriptor. Frame `i` is centred on `i * STEP` seconds.
"""

from collections.abc import Iterator

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from analysis.audio.contour import STEP, Floats, Integers
from analysis.audio.decoding import Recording

Samples = NDArray[np.float32]

RATE = 16_000
HOP = round(RATE * STEP)
SIZE = 1024
BIN_HZ = RATE / SIZE
HARMONICS = np.arange(1, 11)

_SILENT_PEAK = 1e-4  # -80 dB: dither, which must not be raised to full scale
_BAND_EDGES = (np.array([45, 400, 800, 1200, 1700, 2300, 3000, 4400]) / BIN_HZ).astype(int)
_COMPRESSION = 0.3  # Stevens's law
_CLIMB = 3  # bins from where a harmonic is expected to its peak, at most
_BLOCK = 256  # frames whose spectra fit the processor's cache
# The log spectrum of a Gaussian window is a parabola, so three bins place a peak exactly.
_SIGMA = SIZE / 7
_WINDOW = np.exp(-0.5 * ((np.arange(SIZE) - SIZE / 2) / _SIGMA) ** 2).astype(np.float32)


def analysis_signal(recording: Recording) -> Samples:
    signal = soxr.resample(recording.mono(), recording.rate, RATE)
    if len(signal):
        signal -= signal.mean()
    peak = np.abs(signal).max(initial=0)
    return signal / peak if peak > _SILENT_PEAK else np.zeros_like(signal)


def levels(signal: Samples) -> Floats:
    """The power of the 30 ms around each frame, in dB."""
    count = len(signal) // HOP
    hops = np.pad(signal, (3 * HOP // 2, HOP))[: (count + 2) * HOP].reshape(-1, HOP)
    energy = np.einsum("ij,ij->i", hops, hops).astype(float)
    return 10 * np.log10((energy[:-2] + energy[1:-1] + energy[2:]) / (3 * HOP) + 1e-10)


def power_spectra(signal: Samples, frames: Integers) -> Iterator[tuple[Integers, Samples]]:
    """The given frames, a block at a time, each block with its frames × bins of power."""
    around = sliding_window_view(np.pad(signal, SIZE // 2), SIZE)[::HOP]
    for first in range(0, len(frames), _BLOCK):
        block = frames[first : first + _BLOCK]
        # Scaled, because NumPy then transforms in single precision, which is twice as fast.
        spectra = np.fft.rfft(around[block] * _WINDOW, norm="forward")
        yield block, np.add(spectra.real**2 + spectra.imag**2, 1e-20, dtype=np.float32)


def window_correlation(seconds: Floats) -> Floats:
    """The autocorrelation that the spectra's window leaves to a perfectly periodic sound."""
    return np.exp(-((seconds * RATE / (2 * _SIGMA)) ** 2))


def loudness(power: Samples) -> Floats:
    """In dB. Bands add up compressed, as in the ear, so a hummed "m" is softer than its vowel."""
    bands = np.add.reduceat(power, _BAND_EDGES, axis=1)[:, :-1]
    return 10 / _COMPRESSION * np.log10((bands**_COMPRESSION).sum(axis=1, dtype=float))


def harmonic_power(power: Samples, hz: Floats) -> Samples:
    """Frames × `HARMONICS`: the power at each multiple of `hz`, or at the top bin if beyond it."""
    bins = np.rint(hz[:, None] * HARMONICS / BIN_HZ).astype(int)
    return np.take_along_axis(power, np.minimum(bins, SIZE // 2), axis=1)


def harmonic_peaks(power: Samples, hz: Floats) -> tuple[Floats, Floats]:
    """The frequency and power of the peak at each multiple of `hz`; 0 power where it has none."""
    rows = np.arange(len(power))[:, None]
    expected = hz[:, None] * HARMONICS
    bins = np.clip(np.rint(expected / BIN_HZ).astype(int), 2, SIZE // 2 - 2)
    for _ in range(_CLIMB):
        uphill = np.argmax([power[rows, bins + side] for side in (-1, 0, 1)], axis=0) - 1
        bins = np.clip(bins + uphill, 2, SIZE // 2 - 2)
    left, top, right = (np.log(power[rows, bins + side]) for side in (-1, 0, 1))
    shift = (left - right) / (2 * np.minimum(left - 2 * top + right, -1e-6))
    found = (bins + shift) * BIN_HZ
    is_peak = (np.abs(shift) < 1) & (np.abs(found / expected - 1) < 0.06)
    return found, np.where(is_peak, np.exp(top.astype(float)), 0)


def top_peak(power: Samples) -> Floats:
    """The centre of the strongest peak, in Hz."""
    near = np.clip(power.argmax(axis=1), 3, power.shape[1] - 3)[:, None] + np.arange(-2, 3)
    weights = np.take_along_axis(power, near, axis=1)
    return BIN_HZ * (weights * near).sum(axis=1) / weights.sum(axis=1)
