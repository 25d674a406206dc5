"""MUSHRA's anchors: the reference with its high frequencies taken away."""

import numpy as np

from analysis.audio.decoding import Recording
from analysis.errors import EarpanelError
from analysis.trials.kinds import LOW_ANCHOR, MID_ANCHOR

ANCHORS = {LOW_ANCHOR: 3500, MID_ANCHOR: 7000}
"""The highest frequency, in Hz, that each keeps whole."""

_STOP_RATIO = 8 / 7  # 4 kHz for the low anchor
_STOP_DB = 60


def anchor(recording: Recording, name: str) -> Recording:
    """Low-passed with no delay, so that switching to it mid-play keeps the place exactly."""
    from scipy import signal

    cutoff, rate = ANCHORS[name], recording.rate
    stop = cutoff * _STOP_RATIO
    if stop > rate / 2:
        raise EarpanelError(
            f"{recording.name}: sampled at {rate / 1000:g} kHz, it has too little above "
            f"{cutoff / 1000:g} kHz for an anchor to take away. A MUSHRA reference needs a sample "
            "rate of 16 kHz or more."
        )
    taps, beta = signal.kaiserord(_STOP_DB, (stop - cutoff) / (rate / 2))
    kernel = signal.firwin(taps | 1, (cutoff + stop) / 2, window=("kaiser", beta), fs=rate)
    samples = signal.oaconvolve(recording.samples, kernel.astype(np.float32)[None], "same", axes=1)
    return Recording(samples.astype(np.float32, copy=False), rate, recording.name)
