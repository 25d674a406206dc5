"""Puts descriptors on one footing. All is fitted to training clips, and none of it sees a label."""

from collections.abc import Callable

import numpy as np

FURTHEST = 3.0  # standard deviations; one wild measurement must not decide a clip
MOST_SKEWNESS = 0.5
LOG_FLOOR = 0.1  # of the mean, since an error can be 0

Transform = Callable[[np.ndarray], np.ndarray]


def fit_scaling(x: np.ndarray) -> Transform:
    """Evens out each descriptor's tail, standardises it and caps it. Missing becomes the mean."""
    even_out = _fit_evening(x)
    standardise = fit_standardising(even_out(x))
    return lambda rows: standardise(even_out(rows)).clip(-FURTHEST, FURTHEST)


def fit_standardising(x: np.ndarray) -> Transform:
    mean, centred, counts = _centred(x)
    spread = np.sqrt((centred**2).sum(axis=0) / counts)
    spread[spread <= 1e-12 * np.abs(mean)] = np.inf  # a constant says nothing
    return lambda rows: np.where(np.isfinite(rows), (rows - mean) / spread, 0)


def _fit_evening(x: np.ndarray) -> Transform:
    """Errors are never negative and have a long tail, though 10 cents against 30 matters more
    than 210 against 230. Such a descriptor is taken by its root or, if need be, its logarithm."""
    mean, centred, counts = _centred(x)
    tailed = np.flatnonzero(_is_skewed(centred, counts) & ~(x < 0).any(axis=0))
    if not len(tailed):
        return lambda rows: rows
    logged = _is_skewed(*_centred(np.sqrt(x[:, tailed]))[1:])

    def even_out(rows: np.ndarray) -> np.ndarray:
        ratios = np.maximum(rows[:, tailed] / mean[tailed], 0)
        evened = rows.astype(float)
        evened[:, tailed] = np.where(logged, np.log(ratios + LOG_FLOOR), np.sqrt(ratios))
        return evened

    return even_out


def _centred(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns' means, the departures from them (0 where missing), and the counts."""
    known = np.isfinite(x)
    counts = np.maximum(known.sum(axis=0), 1)
    mean = np.where(known, x, 0).sum(axis=0) / counts
    return mean, np.where(known, x - mean, 0), counts


def _is_skewed(centred: np.ndarray, counts: np.ndarray) -> np.ndarray:
    squares = centred**2
    return (squares * centred).sum(0) * np.sqrt(counts) > MOST_SKEWNESS * squares.sum(0) ** 1.5
