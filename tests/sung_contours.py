"""Synthesised contours of one tune, with known errors."""

import numpy as np
import pandas as pd

from analysis.audio.contour import Contour, to_hz

TUNE = np.array([60, 62, 64, 67, 65, 62, 69, 67, 64, 60])
NOTE_SECONDS = 0.5


def sung(cents=0, *, tune=TUNE, seed=0):
    """`cents` is the error of every note, or of each."""
    midi = np.repeat(tune + np.asarray(cents) / 100, round(100 * NOTE_SECONDS))
    return Contour(to_hz(midi + 0.04 * np.random.default_rng(seed).normal(size=len(midi))))


def save(contour, path):
    pd.DataFrame({"time": contour.times, "hz": contour.hz}).to_csv(path, index=False)
    return path


def choir(singers=16):
    """Contours by clip, and one simulated rater's votes. Every other singer is out of tune."""
    random = np.random.default_rng(0)
    labels = ["good", "bad"] * (singers // 2)
    contours = {
        f"take{number:02}": sung(
            random.uniform(-1, 1, len(TUNE)) * (8 if label == "good" else 55), seed=number
        )
        for number, label in enumerate(labels)
    }
    return contours, pd.DataFrame({"clip": list(contours), "rater": "simulated", "label": labels})
