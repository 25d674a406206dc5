"""A calm sound, as loud as the clips, by which a rater sets the volume."""

from functools import cache

import numpy as np

from analysis.audio.decoding import Recording
from analysis.audio.playable import PlayableCopy, playable_copy

_RATE = 44_100
_SECONDS = 8
# Open fifths and a ninth, high enough for a phone's speaker.
_NOTES_HZ = (294, 441, 588, 661.5, 882, 661.5, 588, 441)
_PARTIALS = (1, 0.4, 0.2, 0.08)
_RISE_SECONDS = 0.06
_DECAY_SECONDS = 0.9


@cache
def volume_sound() -> PlayableCopy:
    """Soft chimes, one a second, that start and end in silence and so loop without a click."""
    time = np.arange(_SECONDS * _RATE) / _RATE
    mix = np.zeros_like(time)
    for second, hz in enumerate(_NOTES_HZ):
        age = time[: len(time) - second * _RATE]
        rise = 1 - np.exp(-age / _RISE_SECONDS)
        for number, strength in enumerate(_PARTIALS, start=1):
            decay = np.exp(-age * number**0.5 / _DECAY_SECONDS)
            mix[second * _RATE :] += strength * rise * decay * np.sin(2 * np.pi * hz * number * age)
    mix *= np.minimum((_SECONDS - time) / 0.5, 1)
    return playable_copy(Recording(0.2 * mix.astype(np.float32)[None], _RATE, "the volume sound"))
