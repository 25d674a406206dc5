"""Stratified folds that keep each unit, usually a performer, on one side."""

import numpy as np


def assign_folds(
    units: np.ndarray, strata: np.ndarray, *, folds: int, repeats: int, seed: int
) -> np.ndarray:
    """The fold of each clip in each repeat: (repeats, clips).

    `units` are codes from 0, and `strata` has a sortable value for each unit. With no more units
    than folds there is only one way to split, each unit left out in turn, and so one repeat.
    """
    if len(strata) <= folds:
        return units[None, :]
    random = np.random.default_rng(seed)
    assigned = np.empty((repeats, len(strata)), dtype=int)
    for repeat in assigned:
        repeat[np.lexsort([random.random(len(strata)), strata])] = np.arange(len(strata)) % folds
    return assigned[:, units]


def class_strata(units: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each unit's rarest class, so that the few units that have it fall in different folds."""
    classes = np.unique(classes, return_inverse=True)[1]
    has = np.zeros((units.max() + 1, classes.max() + 1), dtype=bool)
    has[units, classes] = True
    return has[:, np.argsort(has.sum(axis=0), kind="stable")].argmax(axis=1)


def scale_strata(units: np.ndarray, values: np.ndarray, *, folds: int) -> np.ndarray:
    """Bands of units with like means, each large enough to be dealt in many ways."""
    means = np.bincount(units, values) / np.bincount(units)
    return np.argsort(np.argsort(means, kind="stable")) // (2 * folds)


def shuffle_among_units(
    values: np.ndarray, units: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """The values handed to other units in blocks, so that they stay alike within a unit."""
    shuffled = np.empty_like(values)
    order = random.permutation(units.max() + 1)[units]
    shuffled[np.argsort(units, kind="stable")] = values[np.argsort(order, kind="stable")]
    return shuffled
