"""Spearman's correlation of each descriptor with a scale."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from analysis.learning.fitting import independent_share


def _centred_ranks(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both shaped like `x`, ranked over the clips that have that descriptor; 0 for the rest."""
    beside = np.where(np.isfinite(x), y[:, None], np.nan)
    first, second = (pd.DataFrame(side).rank() for side in (x, beside))
    return (first - first.mean()).fillna(0).to_numpy(), (second - second.mean()).fillna(
        0
    ).to_numpy()


def correlations(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """NaN for a descriptor that does not vary."""
    first, second = _centred_ranks(x, y)
    with np.errstate(invalid="ignore"):
        return (first * second).sum(axis=0) / np.sqrt((first**2).sum(0) * (second**2).sum(0))


def correlation_p(x: np.ndarray, y: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Two-sided, by the t approximation, on as many clips as these are worth.

    Clips of one unit repeat each other as far as both the descriptor and the labels are alike
    within units (Moulton's factor). With one clip a unit this is the usual p.
    """
    first, second = _centred_ranks(x, y)
    p = np.full(x.shape[1], np.nan)
    for column, r in enumerate(correlations(x, y)):
        known = np.isfinite(x[:, column])
        sizes = np.bincount(units[known])
        freedom = np.count_nonzero(sizes) - 2
        if np.isnan(r) or freedom < 1:
            continue
        others = sizes @ (sizes - 1) / known.sum()
        excess = [
            1 / independent_share(ranks[known, column][:, None], units[known]) - 1
            for ranks in (first, second)
        ]
        worth = known.sum() / (1 + (np.prod(excess) / others if others else 0))
        t = r * np.sqrt(max(worth - 2, 0) / max(1 - r**2, 1e-12))
        p[column] = 2 * stdtr(freedom, -abs(t))
    return p
