"""Learners that add up weighted descriptors."""

from typing import Any

import numpy as np

from analysis.learning.learners.margin import widest_margin
from analysis.learning.learners.training import (
    Predictor,
    Training,
    softmax,
    two_class_probabilities,
)

NEWTON_MAX_DESCRIPTORS = 200  # a Newton step costs their cube
RIDGE_DOUBTS = np.linspace(-9, 6, 61)  # logarithms of the penalty over the usual one


def logistic_penalty(descriptors: int) -> float:
    """The precision of each coefficient's prior, which keeps the log-odds' spread the same
    however many descriptors there are."""
    return descriptors / 16


def logistic(training: Training) -> Predictor:
    penalty = logistic_penalty(training.x.shape[1])
    if training.y.shape[1] == 2 and training.x.shape[1] <= NEWTON_MAX_DESCRIPTORS:
        beta = newton(training.x, training.y[:, 1], training.weights, penalty)
        return lambda x: two_class_probabilities(x @ beta[:-1] + beta[-1])

    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=1 / penalty, max_iter=1000).fit(*training.one_row_a_label())
    return lambda x: softmax(_class_scores(model, x, training.y.shape[1]))


def newton(x: np.ndarray, share: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """The slopes, then the intercept, of the log-odds of a class that has `share` of each clip.

    `x` is (..., clips, descriptors), so that many small models can be fitted at once.
    """
    x = np.concatenate([x, np.ones((*x.shape[:-1], 1))], axis=-1)
    prior = np.append(np.full(x.shape[-1] - 1, penalty), 1e-9)  # the intercept is free
    beta = np.zeros((*x.shape[:-2], x.shape[-1], 1))
    weights, share = weights[:, None], share[:, None]
    for _ in range(50):
        fitted = 0.5 + 0.5 * np.tanh(x @ beta / 2)
        gradient = x.mT @ (weights * (share - fitted)) - prior[:, None] * beta
        rooted = x * np.sqrt(weights * fitted * (1 - fitted))
        step = np.linalg.solve(rooted.mT @ rooted + np.diag(prior), gradient)
        beta += step
        if (step.mT @ gradient).max() < 1e-4:  # convergence is quadratic: far less is left
            break
    return beta[..., 0]


def svm(training: Training) -> Predictor:
    x, classes, weights = training.one_row_a_label()
    if training.y.shape[1] == 2 and x.shape[1] <= NEWTON_MAX_DESCRIPTORS:
        beta = widest_margin(x, 2.0 * classes - 1, weights)
        return lambda x: two_class_probabilities(x @ beta[:-1] + beta[-1])

    from sklearn.svm import SVC

    model = SVC(kernel="linear").fit(x, classes, weights)
    return lambda x: softmax(_class_scores(model, x, training.y.shape[1]))


def sgd(training: Training) -> Predictor:
    from sklearn.linear_model import SGDClassifier

    x, classes, weights = training.one_row_a_label()
    model = SGDClassifier(
        learning_rate="constant", eta0=0.01, max_iter=500, tol=None, random_state=training.seed
    ).fit(x, classes, sample_weight=weights / weights.mean())
    return lambda x: softmax(_class_scores(model, x, training.y.shape[1]))


def _class_scores(model: Any, x: np.ndarray, classes: int) -> np.ndarray:
    """An estimator's decision values, with no chance for a class that it never saw."""
    decided = model.decision_function(x)
    scores = np.full((len(x), classes), -np.inf)
    scores[:, model.classes_] = (
        np.column_stack([np.zeros(len(x)), decided]) if decided.ndim == 1 else decided
    )
    return scores


def ridge(training: Training) -> Predictor:
    """Takes the most probable penalty. Few clips leave it near the usual one, under which the
    descriptors explain two thirds of the variance; many clips overrule that."""
    usual = training.x.shape[1] / 2
    return _least_squares(training, usual * np.exp(RIDGE_DOUBTS), RIDGE_DOUBTS**2)


def linear(training: Training) -> Predictor:
    return _least_squares(training, np.array([1e-8]), np.zeros(1))


def _least_squares(training: Training, penalties: np.ndarray, surprise: np.ndarray) -> Predictor:
    """`surprise` is minus twice the log of each penalty's prior probability."""
    weights, independent = training.weights, training.weights.sum()
    centre, mean = weights @ training.x / independent, weights @ training.y[:, 0] / independent
    y = (training.y[:, 0] - mean) * np.sqrt(weights)
    left, singular, right = np.linalg.svd(
        (training.x - centre) * np.sqrt(weights)[:, None], full_matrices=False
    )
    along = y @ left
    shrinkage = penalties[:, None] / (singular**2 + penalties[:, None])
    misfit = np.maximum(y @ y - (1 - shrinkage) @ along**2, 1e-300)
    deviance = (independent - 1) * np.log(misfit) - np.log(shrinkage).sum(axis=1)
    penalty = penalties[(deviance + surprise).argmin()]
    slopes = (along * singular / (singular**2 + penalty)) @ right
    return lambda x: ((x - centre) @ slopes + mean)[:, None]


def support_vector_regression(training: Training) -> Predictor:
    from sklearn.svm import SVR

    values = training.y[:, 0]
    spread = values.std() or 1.0
    model = SVR().fit(training.x, values / spread, sample_weight=training.weights)
    return lambda x: model.predict(x)[:, None] * spread
