"""The thesis's wrapper: descriptors chosen by the cross-validated score of a model of them."""

import numpy as np

from analysis.learning.dataset import Dataset
from analysis.learning.fitting import weighted
from analysis.learning.folds import assign_folds, class_strata
from analysis.learning.learners.linear import logistic_penalty, newton
from analysis.learning.learners.training import Training
from analysis.learning.scaling import fit_scaling

CANDIDATES = 20
MOST_INNER_FOLDS = 10


def wrapper_selection(dataset: Dataset, seen: np.ndarray) -> list[int]:
    """Adds whichever column most raises the cross-validated balanced accuracy of logistic
    regression on the `seen` clips, until none does. The candidates are the descriptors whose
    means differ most between the classes."""
    side, seed = dataset.sides[0], dataset.recipe.seed
    y, truth, performers = side.y[seen], side.truth[seen], dataset.performers[seen]
    columns = _most_separating(dataset.x[seen], y)
    x = dataset.x[seen][:, columns]
    units = np.unique(dataset.units[seen], return_inverse=True)[1]
    count = min(dataset.recipe.folds, MOST_INNER_FOLDS)
    [folds] = assign_folds(units, class_strata(units, truth), folds=count, repeats=1, seed=seed)
    splits = []
    for test in folds == np.unique(folds)[:, None]:
        scaled = fit_scaling(x[~test])(x)
        splits.append(
            (test, scaled[test], weighted(scaled[~test], y[~test], performers[~test], seed))
        )
    sizes = np.bincount(truth)
    worth = 1 / sizes[truth] / np.count_nonzero(sizes)

    chosen: list[int] = []
    reached = 0.0
    while left := [column for column in range(len(columns)) if column not in chosen]:
        sets = np.array([[*chosen, column] for column in left])
        predicted = np.empty((len(sets), *y.shape))
        for test, unseen, training in splits:
            predicted[:, test] = _each_against_the_rest(training, unseen, sets)
        hits = ((predicted.argmax(axis=2) == truth) @ worth).round(9)
        brier = ((predicted - y) ** 2).sum(axis=(1, 2))  # breaks ties
        best = np.lexsort([brier, -hits])[0]
        if hits[best] <= reached:
            break
        chosen, reached = sets[best].tolist(), hits[best]
    return columns[chosen].tolist()


def _most_separating(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    between = (y.T @ fit_scaling(x)(x)) ** 2 / np.maximum(y.sum(axis=0), 1)[:, None]
    return np.argsort(-between.sum(axis=0), kind="stable")[:CANDIDATES]


def _each_against_the_rest(training: Training, unseen: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """(sets, unseen clips, classes): probabilities from each set of columns."""
    seen, unseen = (np.ascontiguousarray(x[:, sets].swapaxes(0, 1)) for x in (training.x, unseen))
    classes = training.y.shape[1]
    said = np.zeros((*unseen.shape[:2], classes))
    for label in range(classes) if classes > 2 else [1]:
        share = training.y[:, label]
        if np.ptp(share):
            beta = newton(seen, share, training.weights, logistic_penalty(sets.shape[1]))
            log_odds = (unseen @ beta[:, :-1, None])[..., 0] + beta[:, -1:]
            said[..., label] = 0.5 + 0.5 * np.tanh(log_odds / 2)
        else:
            said[..., label] = share[0]
    if classes == 2:
        said[..., 0] = 1 - said[..., 1]
    return said
