"""Choosing descriptors, and scoring a way of choosing on clips that had no part in the choice."""

from collections.abc import Callable

import numpy as np

from analysis.learning.dataset import Dataset
from analysis.learning.fitting import fit
from analysis.learning.learners.training import Learner, constant
from analysis.learning.scaling import fit_standardising

MOST_STEPS = 60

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
    x, y = fit_standardising(x)(x), y - y.mean()
    slopes, _, rank, _ = np.linalg.lstsq(x, y, rcond=1e-9)
    return _adjusted(((y - x @ slopes) ** 2).sum(), y @ y, len(y), int(rank))


def _adjusted(residual: float, total: float, clips: int, descriptors: int) -> float:
    spare = clips - descriptors - 1
    return 1 - residual / total * (clips - 1) / spare if spare > 0 and total else np.nan


def forward_selection(x: np.ndarray, y: np.ndarray) -> tuple[list[int], list[float]]:
    """Adds whichever column raises adjusted R² most until none does; gives it after each step.

    What is chosen is projected out of the other columns, so a step is one pass over them.
    """
    x, residual = fit_standardising(x)(x), y - y.mean()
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
