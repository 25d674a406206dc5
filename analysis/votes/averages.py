"""A scale's consensus: each clip's median or mean."""

import numpy as np

from analysis.votes.intervals import quotient, t_quantile
from analysis.votes.table import Votes


def medians(votes: Votes) -> np.ndarray:
    ranked = votes.value[np.lexsort((votes.value, votes.clip))]
    size = votes.votes_per_clip
    start = np.cumsum(size) - size
    return (ranked[start + (size - 1) // 2] + ranked[start + size // 2]) / 2


def means(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    """Each clip's mean, and the half-width of Student's 95% interval (NaN for a single vote)."""
    size = votes.votes_per_clip
    mean = np.bincount(votes.clip, votes.value) / size
    squares = np.bincount(votes.clip, (votes.value - mean[votes.clip]) ** 2)
    sizes, index = np.unique(size, return_inverse=True)
    return mean, t_quantile(sizes - 1.0)[index] * np.sqrt(quotient(squares, size * (size - 1)))


def nearest_options(values: np.ndarray, median: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The index of the option nearest each median.

    Halfway between two, the mean decides. If it is halfway too, the even index is taken, which
    favours neither direction over the scale.
    """
    position, leaning = (np.interp(x, values, np.arange(len(values))) for x in (median, mean))
    return np.rint(position.round(9) + 1e-6 * np.sign((leaning - position).round(9)))
