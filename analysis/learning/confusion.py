"""A classifier's errors in detail: the confusion matrix, measures of each class, ROC curves."""

from typing import Any

import numpy as np

ROC_RATES = np.linspace(0, 1, 101)


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Clips by true class (rows) and predicted class, averaged over the repeats."""
    repeats, _, classes = predicted.shape
    cells = (truth * classes + predicted.argmax(axis=2)).ravel()
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes) / repeats


def class_measures(confusion: np.ndarray, classes: list[str]) -> list[dict[str, Any]]:
    """A record for each class, and last their average weighted by size, whose `label` is None.

    The precision of a class that is never predicted is NaN, and so is the average.
    """
    right, actual, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    with np.errstate(invalid="ignore"):
        measures = {
            "precision": right / called,
            "recall": right / actual,
            "false_positive_rate": (called - right) / (actual.sum() - actual),
            "f_measure": 2 * right / (actual + called),
        }
    records: list[dict[str, Any]] = [
        {"label": label, "clips": round(actual[row])} | {k: v[row] for k, v in measures.items()}
        for row, label in enumerate(classes)
    ]
    average = {name: values @ actual / actual.sum() for name, values in measures.items()}
    return [*records, {"label": None, "clips": round(actual.sum())} | average]


def roc_curves(
    truth: np.ndarray, predicted: np.ndarray, classes: list[str]
) -> list[dict[str, Any]]:
    """Each class against the rest, or only the first of two, averaged over the repeats."""
    return [
        {
            "label": label,
            "false_positive_rate": ROC_RATES.round(2),
            "true_positive_rate": np.mean(
                [_roc(truth == column, repeat[:, column]) for repeat in predicted], axis=0
            ).round(4),
        }
        for column, label in enumerate(classes[:1] if len(classes) == 2 else classes)
    ]


def _roc(positive: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    thresholds = np.unique(-confidence, return_inverse=True)[1]
    false, true = (
        np.append(0, np.bincount(thresholds, members).cumsum() / members.sum())
        for members in (~positive, positive)
    )
    return np.interp(ROC_RATES + 1e-9, false, true)  # just past a vertical step, so at its top
