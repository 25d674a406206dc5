"""Earpanel's classifiers as a scikit-learn estimator, for use in one's own pipelines."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.learning.fitting import fit
from analysis.learning.learners.registry import single_learner


class Classifier(ClassifierMixin, BaseEstimator):
    """Scales, fills in what is missing and balances the classes, as every experiment does."""

    def __init__(self, name: str = "logistic", *, seed: int = 0) -> None:
        self.name = name
        self.seed = seed

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, x, y, dtype=float, ensure_all_finite="allow-nan")
        self.classes_, codes = np.unique(labels, return_inverse=True)
        learner = single_learner((self.name,), scale=False)[1]
        shares = np.eye(len(self.classes_))[codes]
        self.predictor_ = fit(learner, rows, shares, np.arange(len(rows)), self.seed)
        return self

    def predict_proba(self, x: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        rows = validate_data(self, x, dtype=float, ensure_all_finite="allow-nan", reset=False)
        return self.predictor_(rows)

    def predict(self, x: ArrayLike) -> np.ndarray:
        best = self.predict_proba(x).argmax(axis=1)
        return self.classes_[best]
