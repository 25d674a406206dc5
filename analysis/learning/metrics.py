"""How good predictions are, under many weightings of the clips at once.

Each metric takes the truth (clips,), the predictions (clips, outputs) and weights (draws, clips),
and gives a value for each draw: NaN where it is undefined.
"""

from collections.abc import Callable

import numpy as np

Metric = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def accuracy(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _mean(predicted.argmax(axis=1) == truth, weights)


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean recall of the classes that occur."""
    members = (truth[:, None] == np.unique(truth)).astype(float)
    right = members * (predicted.argmax(axis=1) == truth)[:, None]
    return (weights @ right / (weights @ members)).mean(axis=1)


def roc_auc(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """With more than two classes, the mean of each against the rest."""
    present = np.unique(truth)
    if len(present) < 2:
        return np.full(len(weights), np.nan)
    areas = []
    for label in present[1:] if predicted.shape[1] == 2 else present:
        own, others = weights * (truth == label), weights * (truth != label)
        beaten = (own * _weight_below(predicted[:, label], others)).sum(axis=1)
        areas.append(beaten / own.sum(axis=1) / others.sum(axis=1))
    return np.mean(areas, axis=0)


def spearman(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if not np.ptp(truth) or not np.ptp(predicted):
        return np.full(len(weights), np.nan)
    middle = weights.sum(axis=1, keepdims=True) / 2
    first, second = (_weight_below(side, weights) - middle for side in (truth, predicted[:, 0]))
    spreads = (weights * first**2).sum(axis=1) * (weights * second**2).sum(axis=1)
    return (weights * first * second).sum(axis=1) / np.sqrt(spreads)


def r_squared(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if not np.ptp(truth):
        return np.full(len(weights), np.nan)
    centred = truth - truth.mean()
    variance = _mean(centred**2, weights) - _mean(centred, weights) ** 2
    return 1 - _mean((truth - predicted[:, 0]) ** 2, weights) / variance


def mean_absolute_error(
    truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    return _mean(np.abs(truth - predicted[:, 0]), weights)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values.astype(float) / weights.sum(axis=1)


def _weight_below(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each clip, the weight of those with a lower value and half that of its equals."""
    order = np.argsort(values, kind="stable")
    running = np.zeros((len(weights), len(values) + 1))
    np.cumsum(weights.take(order, axis=1), axis=1, out=running[:, 1:])
    before, after = (np.searchsorted(values[order], values, side) for side in ("left", "right"))
    return (running.take(before, axis=1) + running.take(after, axis=1)) / 2


# The first of each kind is the one that results lead with and test.
CLASS_METRICS: dict[str, Metric] = {
    "balanced_accuracy": balanced_accuracy,
    "accuracy": accuracy,
    "roc_auc": roc_auc,
}
SCALE_METRICS: dict[str, Metric] = {
    "spearman": spearman,
    "r_squared": r_squared,
    "mean_absolute_error": mean_absolute_error,
}
METRIC_TITLES = {
    "balanced_accuracy": "Balanced accuracy",
    "accuracy": "Accuracy",
    "roc_auc": "ROC area",
    "spearman": "Spearman correlation",
    "r_squared": "R²",
    "mean_absolute_error": "Mean absolute error",
}
