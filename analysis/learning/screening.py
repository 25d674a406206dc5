"""Scores thousands of small sets of descriptors at once, in nested cross-validation.

The model is a least-squares linear discriminant, or ridge regression for a scale: one product of
all the columns with each other then serves every set. A model fitted without two folds serves
twice, since it is an inner model for each of them.
"""

from itertools import combinations_with_replacement

import numpy as np

from analysis.learning.dataset import Dataset
from analysis.learning.fitting import weighted
from analysis.learning.scaling import fit_scaling
from analysis.progress import Progress

PENALTY = 4.0


def screen(dataset: Dataset, sets: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The balanced accuracy, or R², of each row of `sets`, which lists columns of `dataset.x`.

    First over all folds (sets,), then for each fold over the others, with no use of that fold
    (folds, sets).
    """
    sets, each = np.unique(sets, axis=0, return_inverse=True)
    folds = dataset.folds[0]
    count = folds.max() + 1
    overall, inner = np.zeros(len(sets)), np.zeros((count, len(sets)))
    pairs = list(combinations_with_replacement(range(count), 2))
    for done, (first, second) in enumerate(pairs, 1):
        test = (folds == first) | (folds == second)
        loss = _losses(dataset, sets, test)
        if first == second:
            overall += loss @ _worth(dataset, folds >= 0)[test]
        else:
            inner[first] += loss @ _worth(dataset, folds != first)[test]
            inner[second] += loss @ _worth(dataset, folds != second)[test]
        progress(done, len(pairs))
    return 1 - overall[each], 1 - inner[:, each]


def _losses(dataset: Dataset, sets: np.ndarray, test: np.ndarray) -> np.ndarray:
    """(sets, test clips): a miss, or the squared error."""
    side = dataset.sides[0]
    x = fit_scaling(dataset.x[~test])(dataset.x)
    seen = weighted(x[~test], side.y[~test], dataset.performers[~test], dataset.recipe.seed)
    x -= np.average(seen.x, axis=0, weights=seen.weights)
    rooted = x[~test] * np.sqrt(seen.weights)[:, None]
    products = (rooted.T @ rooted).take(sets[:, :, None] * x.shape[1] + sets[:, None, :])
    np.einsum("sii->si", products)[:] += PENALTY
    slopes = np.linalg.solve(products, (x[~test].T @ seen.mass)[sets])
    said = slopes.mT @ np.ascontiguousarray(x[test].T).take(sets, axis=0)
    said += np.average(seen.y, axis=0, weights=seen.weights)[:, None]
    truth = side.truth[test]
    return (said[:, 0] - truth) ** 2 if dataset.scale else said.argmax(axis=1) != truth


def _worth(dataset: Dataset, counted: np.ndarray) -> np.ndarray:
    """What each clip's loss takes from a merit of 1, when only the `counted` clips count."""
    truth = dataset.sides[0].truth
    if dataset.scale:
        return counted / (truth[counted].var() * counted.sum() or 1)
    sizes = np.bincount(truth, counted)
    return counted / np.maximum(sizes[truth], 1) / np.count_nonzero(sizes)
