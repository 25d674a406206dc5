"""Choosing descriptors, and scoring a way of choosing on clips that had no part in the choice."""

from collections.abc import Callable

import numpy as np

from analysis.learning.dataset import Dataset
from analysis.learning.fitting import fit, fit_scaled, fit_scaling
from analysis.learning.folds import assign_folds, class_strata
from analysis.learning.learners.linear import logistic
from analysis.learning.learners.training import Learner, constant
from analysis.learning.metrics import balanced_accuracy

MOST_STEPS = 60
WRAPPER_CANDIDATES = 20

Chooser = Callable[[np.ndarray], list[int]]
"""Takes a mask of the clips that it may look at, and gives columns of descriptors."""


def fold_choices(dataset: Dataset, choose: Chooser) -> list[list[int]]:
    """What is chosen without each fold of the first repeat."""
    return [choose(dataset.folds[0] != fold) for fold in np.unique(dataset.folds[0])]


def nested_predictions(dataset: Dataset, learner: Learner, choices: list[list[int]]) -> np.ndarray:
    """(1, clips, outputs): each fold predicted from the descriptors chosen without it."""
    y = dataset.sides[0].y
    predicted = np.empty((1, *y.shape))
    for fold, columns in enumerate(choices):
        test, x = dataset.folds[0] == fold, dataset.x[:, columns]
        model = fit(
            learner if columns else constant,
            x[~test],
            y[~test],
            dataset.performers[~test],
            dataset.recipe.seed,
        )
        predicted[0, test] = model(x[test])
    return predicted


def adjusted_r_squared(x: np.ndarray, y: np.ndarray) -> float:
    """Of least squares on all the clips given; NaN if there are too few for the descriptors."""
    x, y = _centred(x), y - y.mean()
    slopes, _, rank, _ = np.linalg.lstsq(x, y, rcond=1e-9)
    return _adjusted(((y - x @ slopes) ** 2).sum(), y @ y, len(y), int(rank))


def _centred(x: np.ndarray) -> np.ndarray:
    scaled = fit_scaling(x, furthest=np.inf)(x)
    return scaled - scaled.mean(axis=0)


def _adjusted(residual: float, total: float, clips: int, descriptors: int) -> float:
    spare = clips - descriptors - 1
    return 1 - residual / total * (clips - 1) / spare if spare > 0 and total else np.nan


def forward_selection(x: np.ndarray, y: np.ndarray) -> tuple[list[int], list[float]]:
    """Adds whichever column raises adjusted R² most until none does; gives it after each step.

    What is chosen is projected out of the other columns, so a step is one pass over them.
    """
    x, residual = _centred(x), y - y.mean()
    total = residual @ residual
    chosen: list[int] = []
    curve: list[float] = []
    while len(chosen) < MOST_STEPS:
        lengths = (x**2).sum(axis=0)
        gains = np.divide(
            (residual @ x) ** 2, lengths, out=np.zeros(len(lengths)), where=lengths > 1e-8
        )
        best = int(gains.argmax())
        reached = _adjusted(residual @ residual - gains[best], total, len(y), len(chosen) + 1)
        if not reached > (curve[-1] if curve else 0) + 1e-12:
            break
        chosen.append(best)
        curve.append(reached)
        direction = x[:, best] / np.sqrt(lengths[best])
        residual = residual - direction * (direction @ residual)
        x = x - np.outer(direction, direction @ x)
    return chosen, curve


def wrapper_selection(dataset: Dataset, seen: np.ndarray) -> list[int]:
    """Adds whichever column most raises the cross-validated balanced accuracy of logistic
    regression on the `seen` clips, until none does. The candidates are the descriptors whose
    means differ most between the classes."""
    side, recipe = dataset.sides[0], dataset.recipe
    x, y, truth, performers = (
        dataset.x[seen],
        side.y[seen],
        side.truth[seen],
        dataset.performers[seen],
    )
    units = np.unique(dataset.units[seen], return_inverse=True)[1]
    [folds] = assign_folds(
        units, class_strata(units, truth), folds=recipe.folds, repeats=1, seed=recipe.seed
    )
    splits = [(folds == f, fit_scaling(x[folds != f])(x)) for f in np.unique(folds)]

    def merit(columns: list[int]) -> tuple[float, float]:
        predicted = np.empty(y.shape)
        for test, scaled in splits:
            part = scaled[:, columns]
            model = fit_scaled(logistic, part[~test], y[~test], performers[~test], recipe.seed)
            predicted[test] = model(part[test])
        hits = balanced_accuracy(truth, predicted, np.ones((1, len(truth))))[0]
        return round(hits, 9), -((predicted - y) ** 2).sum()  # the Brier score breaks ties

    separation = ((y.T @ fit_scaling(x)(x)) ** 2 / np.maximum(y.sum(axis=0), 1)[:, None]).sum(
        axis=0
    )
    candidates = np.argsort(-separation, kind="stable")[:WRAPPER_CANDIDATES].tolist()
    chosen: list[int] = []
    reached = 0.0
    while candidates:
        (hits, _), best = max((merit([*chosen, column]), column) for column in candidates)
        if hits <= reached:
            break
        chosen.append(best)
        candidates.remove(best)
        reached = hits
    return chosen
