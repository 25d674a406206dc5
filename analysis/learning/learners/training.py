"""What every learner is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

Predictor = Callable[[np.ndarray], np.ndarray]
"""Rows of descriptors in; a row of class probabilities, or of one value, out for each."""


@dataclass(frozen=True)
class Training:
    x: np.ndarray
    """(clips, descriptors), scaled and with nothing missing."""
    y: np.ndarray
    """(clips, classes) shares that sum to 1, or (clips, 1) values on a scale."""
    weights: np.ndarray
    """(clips,), positive. Their sum is the number of independent clips that these are worth."""
    seed: int

    @property
    def mass(self) -> np.ndarray:
        """(clips, classes): how much each clip speaks for each class."""
        return self.y * self.weights[:, None]

    def rows(self, chosen: np.ndarray) -> "Training":
        return replace(self, x=self.x[chosen], y=self.y[chosen], weights=self.weights[chosen])

    def one_row_a_label(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Descriptors, class and weight as scikit-learn takes them: a soft label is many rows."""
        rows, classes = np.nonzero(self.y)
        return self.x[rows], classes, self.mass[rows, classes]


Learner = Callable[[Training], Predictor]


def constant(training: Training) -> Predictor:
    """The weighted mean of the labels, whatever the descriptors."""
    mean = np.average(training.y, axis=0, weights=training.weights)
    return lambda x: np.tile(mean, (len(x), 1))


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def two_class_probabilities(log_odds: np.ndarray) -> np.ndarray:
    second = 0.5 + 0.5 * np.tanh(log_odds / 2)  # the logistic function, without overflow
    return np.column_stack([1 - second, second])
