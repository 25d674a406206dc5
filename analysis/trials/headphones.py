"""The headphone check of Milne et al. (2021), built on Huggins pitch.

Of three bursts of noise, one has the right ear's phase turned over in a narrow band. Each ear
alone gets plain noise; only two separate ears hear a faint tone. A seed decides both the noise and
the target, so it must be one that the rater cannot know.
"""

import io
import random
import wave
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

TRIALS = 6
TO_PASS = 6
ATTEMPTS = 2
BURSTS = 3
BURST_SECONDS = 1.0
GAP_SECONDS = 0.5
EXAMPLE_TARGET = 2

RATE = 44_100
CENTRE_HZ = 600
HALF_WIDTH = 0.06

_LEVEL = 10 ** (-29.5 / 20)  # white noise in both ears at this RMS is as loud as the clips
_FADE_SECONDS = 0.01


def target(seed: int | str) -> int:
    """The burst, from 1, that hides the tone."""
    return random.Random(f"target/{seed}").randint(1, BURSTS)


def sound(seed: int | str) -> bytes:
    """One trial as a WAV file, whose size, unlike a compressed one's, never varies."""
    return _wav(_bursts(seed, target(seed)))


def example() -> bytes:
    """A trial whose answer, `EXAMPLE_TARGET`, the rater is told."""
    return _wav(_bursts("example", EXAMPLE_TARGET))


def _bursts(seed: int | str, hiding: int) -> "np.ndarray":
    """Frames × 2."""
    import numpy as np  # here, so that the site starts without it

    rng = np.random.default_rng(random.Random(f"noise/{seed}").getrandbits(128))
    frames, gap = round(BURST_SECONDS * RATE), round(GAP_SECONDS * RATE)
    left = _LEVEL * rng.standard_normal((BURSTS, frames))
    right = left.copy()
    spectrum = np.fft.rfft(left[hiding - 1])
    spectrum[np.abs(np.fft.rfftfreq(frames, 1 / RATE) - CENTRE_HZ) <= HALF_WIDTH * CENTRE_HZ] *= -1
    right[hiding - 1] = np.fft.irfft(spectrum, frames)

    from_edge = np.minimum(np.arange(frames), np.arange(frames)[::-1]) / RATE
    fade = np.minimum(from_edge / _FADE_SECONDS, 1)
    spaced = np.pad(np.stack([left * fade, right * fade], axis=-1), ((0, 0), (0, gap), (0, 0)))
    return spaced.reshape(-1, 2)[:-gap]


def _wav(samples: "np.ndarray") -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((2, 2, RATE, len(samples), "NONE", ""))
        file.writeframes((samples * 32767).round().astype("int16").tobytes())
    return content.getvalue()
