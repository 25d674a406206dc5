"""A signal without the middles of its held sounds, for a tracker that pays by the second.

A stretch in which the spectrum stays the same has the pitch of its ends, near enough for the
harmonics to then give the exact one. Each cut spans whole periods, so the joins do not click.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import Floats, Integers, to_midi
from analysis.audio.spectrum import BIN_HZ, HOP, RATE, Samples, power_spectra, top_peak

_EVERY = 3  # frames between the spectra that are compared
_BINS = round(4000 / BIN_HZ)
_LONGEST = 33  # spectra: the tracker hears something of every second
_ALIKE = 0.9  # the cosine between magnitude spectra
_SAME_SEMITONES = 0.4
_SAME_DB = 6
_KEPT = 3 * HOP  # samples at each end of a held sound
_SHORTEST_CUT = 5 * HOP
_LONGEST_PERIOD = RATE // 45
_FADE = HOP


@dataclass(frozen=True, eq=False)
class Abridged:
    """`cuts` has a row for each stretch that was taken out: its first sample, and its stop."""

    signal: Samples
    cuts: Integers

    def times(self, original: Floats) -> Floats:
        """Where moments of the whole signal now lie; one that was cut out lies on its join."""
        if not len(self.cuts):
            return original
        lengths = np.diff(self.cuts).ravel()
        removed = np.column_stack([np.cumsum(lengths) - lengths, np.cumsum(lengths)])
        return original - np.interp(original * RATE, self.cuts.ravel(), removed.ravel()) / RATE


def abridge(signal: Samples) -> Abridged:
    cuts, pieces, kept_from = [], [], 0
    fade = np.linspace(0, 1, _FADE, dtype=np.float32)
    for first, last in _held(signal):
        start, latest = first + _KEPT, last - _KEPT
        if latest - start >= _SHORTEST_CUT + _LONGEST_PERIOD:
            before = signal[start : start + _LONGEST_PERIOD]
            after = signal[latest - _LONGEST_PERIOD : latest + _LONGEST_PERIOD]
            stop = latest - _LONGEST_PERIOD + int(np.correlate(after, before).argmax())
            join = (1 - fade) * before[:_FADE] + fade * signal[stop : stop + _FADE]
            pieces += [signal[kept_from:start], join]
            cuts.append((start, stop))
            kept_from = stop + _FADE
    return Abridged(np.concatenate([*pieces, signal[kept_from:]]), np.array(cuts, int))


def _held(signal: Samples) -> Iterator[tuple[int, int]]:
    """In samples: stretches that keep their first spectrum's shape, top peak and level."""
    for frames, power in power_spectra(signal, np.arange(0, len(signal) // HOP, _EVERY)):
        power = power[:, :_BINS]
        total = power.sum(axis=1)
        shapes = np.sqrt(power / total[:, None])
        semitones, decibels = to_midi(top_peak(power)), 10 * np.log10(total)
        is_alike = shapes @ shapes.T > _ALIKE
        is_alike &= np.abs(semitones - semitones[:, None]) < _SAME_SEMITONES
        is_alike &= np.abs(decibels - decibels[:, None]) < _SAME_DB
        first = 0
        while first < len(frames):
            ahead = is_alike[first, first + 1 : first + _LONGEST]
            last = first + (len(ahead) if ahead.all() else int(ahead.argmin()))
            yield int(frames[first]) * HOP, int(frames[last]) * HOP
            first = last + 1
