"""From raw descriptors and labels to a fitted model, using the training clips alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.learning.learners.training import Learner, Predictor, Training, constant
from analysis.learning.scaling import fit_scaling
from analysis.progress import Progress, unwatched


def independent_share(y: np.ndarray, performers: np.ndarray) -> float:
    """What one clip is worth: 1 if a performer's labels are no more alike than anyone's, down to
    one over their number of clips if they are all the same. The inverse of Kish's design effect."""
    sizes = np.bincount(performers)
    pairs = sizes @ (sizes - 1)
    if not pairs:
        return 1.0
    centred = y - y.mean(axis=0)
    squares = (centred**2).sum()
    together = sum((np.bincount(performers, column) ** 2).sum() for column in centred.T)
    return float(1 / np.clip(together / squares, 1, 1 + pairs / len(y))) if squares else 1.0


def weighted(x: np.ndarray, y: np.ndarray, performers: np.ndarray, seed: int) -> Training:
    """Gives every class the same total weight, so that a model gains nothing by favouring the
    commonest, and leaving a performer out does not tilt it against that performer's class."""
    share = independent_share(y, performers)
    weights = np.ones(len(y))
    if y.shape[1] > 1:
        totals = y.sum(axis=0)
        mass = y / np.where(totals > 0, totals, 1)
        weights = mass.sum(axis=1)
        y = mass / weights[:, None]
    return Training(x, y, weights * len(y) * share / weights.sum(), seed)


def fit_scaled(
    learner: Learner, x: np.ndarray, y: np.ndarray, performers: np.ndarray, seed: int
) -> Predictor:
    """Fits to scaled descriptors. Rows of `y` that are NaN have no label and are left out."""
    labelled = ~np.isnan(y[:, 0])
    if not labelled.any():
        return lambda rows: np.full((len(rows), y.shape[1]), 1 / y.shape[1])
    if not labelled.all():
        x, y, performers = x[labelled], y[labelled], performers[labelled]
    if (y == y[0]).all():
        learner = constant
    return learner(weighted(x, y, performers, seed))


def fit(
    learner: Learner, x: np.ndarray, y: np.ndarray, performers: np.ndarray, seed: int
) -> Predictor:
    """A model of raw descriptors."""
    scale = fit_scaling(x)
    predict = fit_scaled(learner, scale(x), y, performers, seed)
    return lambda rows: predict(scale(rows))


@dataclass(frozen=True)
class Lesson:
    """One learner and the labels that it is to learn."""

    learner: Learner
    y: np.ndarray


def cross_predict(
    x: np.ndarray,
    lessons: Sequence[Lesson],
    performers: np.ndarray,
    folds: np.ndarray,
    *,
    seed: int,
    progress: Progress = unwatched,
) -> np.ndarray:
    """What each model says of clips that it never saw: (lessons, repeats, clips, outputs)."""
    predicted = np.empty((len(lessons), *folds.shape, lessons[0].y.shape[1]))
    splits = [(repeat, fold) for repeat, row in enumerate(folds) for fold in np.unique(row)]
    for done, (repeat, fold) in enumerate(splits, 1):
        test = folds[repeat] == fold
        train = ~test
        scaled = fit_scaling(x[train])(x)
        seen, unseen = scaled[train], scaled[test]
        for into, lesson in zip(predicted, lessons, strict=True):
            model = fit_scaled(lesson.learner, seen, lesson.y[train], performers[train], seed)
            into[repeat, test] = model(unseen)
        progress(done, len(splits))
    return predicted
