"""The labels of the nearest training clips, for classes and scales alike."""

import numpy as np

from analysis.learning.learners.training import Predictor, Training

NEIGHBOURS = 13  # the thesis's choice


def knn(training: Training) -> Predictor:
    # Were every clip a neighbour, all would get the same answer.
    count = max(1, min(NEIGHBOURS, len(training.x) // 2))
    lengths = (training.x**2).sum(axis=1)
    mass = training.mass

    def predict(x: np.ndarray) -> np.ndarray:
        nearest = np.argpartition(lengths - 2 * x @ training.x.T, count - 1, axis=1)[:, :count]
        return mass[nearest].sum(axis=1) / training.weights[nearest].sum(axis=1, keepdims=True)

    return predict
