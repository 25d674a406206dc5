"""Classifiers that treat descriptors as independent within a class."""

import numpy as np

from analysis.learning.entropy import mdl_cuts
from analysis.learning.learners.training import Predictor, Training, softmax

VARIANCE_FLOOR = 1e-3  # descriptors are scaled; one that is constant in a class must not decide all


def naive_bayes(training: Training) -> Predictor:
    mass = training.mass
    totals = mass.sum(axis=0)
    shares = (mass / np.maximum(totals, 1e-300)).T
    means = shares @ training.x
    variances = shares @ training.x**2 - means**2 + VARIANCE_FLOOR
    offset = _log(totals) - (np.log(variances) + means**2 / variances).sum(axis=1) / 2
    return lambda x: softmax(offset + x @ (means / variances).T - x**2 @ (0.5 / variances).T)


def bayes_net(training: Training) -> Predictor:
    """Naive Bayes on MDL intervals, with half a clip added to every count."""
    cuts = mdl_cuts(training.x, training.y.argmax(axis=1))
    sizes = 1 + np.isfinite(cuts).sum(axis=1)
    starts = np.cumsum(sizes) - sizes

    def cells(x: np.ndarray) -> np.ndarray:
        return starts + (x[:, :, None] > cuts).sum(axis=2)

    seen = cells(training.x).ravel()
    counts = np.column_stack(
        [np.bincount(seen, np.repeat(share, len(sizes)), sizes.sum()) for share in training.y.T]
    )
    likelihood = np.log(
        (counts + 0.5) / (training.y.sum(axis=0) + np.repeat(sizes, sizes)[:, None] / 2)
    )
    prior = _log(training.mass.sum(axis=0))
    return lambda x: softmax(prior + likelihood[cells(x)].sum(axis=1))


def _log(totals: np.ndarray) -> np.ndarray:
    return np.log(totals, out=np.full(len(totals), -np.inf), where=totals > 0)
