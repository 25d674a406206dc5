"""What a family returns: for each descriptor a number, or the reason that there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.contour import Floats


@dataclass(frozen=True)
class Missing:
    """`reason` is a clause in plain words, such as "it has fewer than 2 notes"."""

    reason: str


Measurement = float | Missing
Measurements = dict[str, Measurement]


def all_missing(names: Sequence[str], reason: str) -> Measurements:
    return dict.fromkeys(names, Missing(reason))


def numbered(letter: str, first: int, values: Sequence[Measurement]) -> Measurements:
    """Names values as the paper does: N2, N3, ..."""
    return {f"{letter}{number}": value for number, value in enumerate(values, first)}


def over_notes(values: Sequence[float] | np.ndarray) -> list[Measurement]:
    """The mean, sample standard deviation, minimum and maximum of a value per note."""
    if not len(values):
        return [Missing("it has no note that lasts 0.1 s and reaches -50 dB")] * 4
    spread = float(np.std(values, ddof=1)) if len(values) > 1 else Missing("it has only one note")
    return [float(np.mean(values)), spread, float(np.min(values)), float(np.max(values))]


def skewness_and_kurtosis(values: Floats) -> tuple[float, float]:
    """The third and fourth standardised moments; a normal distribution has 0 and 3."""
    standard = (values - values.mean()) / values.std()
    squares = standard**2
    return float(np.mean(squares * standard)), float(np.mean(squares**2))
