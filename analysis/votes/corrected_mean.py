"""Each clip's mean, corrected for how high and how noisily each of its raters votes.

A vote is the clip's value, plus the rater's bias, plus noise of the rater's own size. Biases and
noise are shrunk toward those of all raters, so a rater with few votes is taken as an average one.
"""

import numpy as np

from analysis.votes.averages import means
from analysis.votes.intervals import t_quantile
from analysis.votes.table import Votes

_PRIOR_VOTES = 5  # the weight, in votes, of the belief that a rater is as noisy as the rest
_MOST_STEPS = 200
_SETTLED = 1e-5


def corrected_means(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    """Each clip's value, and the half-width of its 95% interval."""
    mean, margin = means(votes)
    clip, rater, value = votes.clip, votes.rater, votes.value
    freedom = len(votes) - len(votes.clips)
    pooled = ((value - mean[clip]) ** 2).sum() / max(freedom, 1)
    if pooled <= 1e-12 * value.var() or not value.var():
        return mean, margin

    given, least = np.bincount(rater), 1e-6 * pooled
    noise, bias, bias_spread = np.full(len(given), pooled), np.zeros(len(given)), pooled
    for step in range(_MOST_STEPS):
        weight = 1 / noise[rater]
        precision = np.bincount(clip, weight)
        mean, before = np.bincount(clip, weight * (value - bias[rater])) / precision, mean
        # A vote pulls its clip's mean toward itself, and only the rest of it can show an error.
        free = np.bincount(rater, 1 - weight / precision[clip])
        residual = value - mean[clip] - bias[rater]
        doubt = 1 / (free / noise + 1 / bias_spread)
        bias += (np.bincount(rater, residual) / noise - bias / bias_spread) / (
            given / noise + 1 / bias_spread
        )
        bias -= bias.mean()
        fitted = 1 - doubt / bias_spread
        bias_spread = max((bias**2 + doubt).mean(), least)
        squares, left = np.bincount(rater, residual**2), np.maximum(free - fitted, 0)
        pooled = max(squares.sum() / max(left.sum(), 1), least)
        noise = (squares + _PRIOR_VOTES * pooled) / (left + _PRIOR_VOTES)
        if step and np.abs(mean - before).max() < _SETTLED * np.sqrt(pooled):
            break
    share = weight / precision[clip]
    variance = 1 / precision + np.bincount(clip, share**2 * doubt[rater])
    return mean, t_quantile(max(left.sum(), 1)) * np.sqrt(variance)
