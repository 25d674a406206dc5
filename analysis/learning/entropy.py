"""Splitting descriptors where the classes change: thresholds, MDL intervals, information gain.

Entropies are in bits. In count arrays the class is the first axis.
"""

import numpy as np

TIE = 1e-9  # rounding must not choose between splits that are equally good


def _xlogx(counts: np.ndarray) -> np.ndarray:
    return counts * np.log2(np.maximum(counts, 1e-300))


def _bits(counts: np.ndarray) -> np.ndarray:
    """The entropy of the classes, times the number of clips."""
    return _xlogx(counts.sum(axis=0)) - _xlogx(counts).sum(axis=0)


def _running_counts(x: np.ndarray, mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each descriptor's sorted values (descriptors, clips), missing ones last, and the class
    counts before each place in that order (classes, descriptors, clips + 1)."""
    order = np.argsort(x.T, axis=1)
    running = np.zeros((mass.shape[1], x.shape[1], len(x) + 1))
    np.cumsum(np.ascontiguousarray(mass.T).take(order, axis=1), axis=2, out=running[:, :, 1:])
    return np.sort(x.T, axis=1), running


def best_split(x: np.ndarray, mass: np.ndarray, *, smallest: int = 1) -> tuple[int, float] | None:
    """The column and threshold that leave the least entropy, with `smallest` clips each side."""
    values, running = _running_counts(x, mass)
    below = running[:, :, 1:-1]
    places = np.arange(1, len(x))
    allowed = (values[:, :-1] < values[:, 1:]) & (np.minimum(places, len(x) - places) >= smallest)
    if not allowed.any():
        return None
    bits = np.where(allowed, _bits(below) + _bits(running[:, :, -1:] - below), np.inf)
    column, place = np.unravel_index(np.argmax(bits <= bits.min() + TIE), bits.shape)
    return int(column), float(values[column, place : place + 2].mean())


def mdl_cuts(x: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Fayyad and Irani's cut points, a sorted row for each descriptor, padded with infinity.

    Every stretch of every descriptor that is still open is split in the same pass. As in Weka's
    information gain, naming a cut costs the log of the number of places where one could fall.
    """
    values, running = _running_counts(x, np.eye(classes.max() + 1)[classes])
    steps = values[:, :-1] < values[:, 1:]
    places = np.arange(1, len(x))
    cuts = np.full(steps.shape, np.inf)
    column = np.flatnonzero(steps.any(axis=1))
    start, end = np.zeros_like(column), np.isfinite(values).sum(axis=1)[column]
    while len(column):
        allowed = steps[column] & (places > start[:, None]) & (places < end[:, None])
        whole = running[:, column, end] - running[:, column, start]
        below = running[:, column, 1:-1] - running[:, column, start][:, :, None]
        bits = np.where(allowed, _bits(below) + _bits(whole[:, :, None] - below), np.inf)
        best = np.argmax(bits <= bits.min(axis=1, keepdims=True) + TIE, axis=1)
        pays = _cut_pays(whole, below[:, np.arange(len(best)), best], allowed.sum(axis=1))
        column, start, end, best = column[pays], start[pays], end[pays], best[pays]
        cuts[column, best] = (values[column, best] + values[column, best + 1]) / 2
        column, start, end = (
            np.tile(column, 2),
            np.append(start, best + 1),
            np.append(best + 1, end),
        )
    return np.sort(cuts, axis=1)[:, : np.isfinite(cuts).sum(axis=1).max(initial=0)]


def _cut_pays(whole: np.ndarray, below: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    parts = np.stack([whole, below, whole - below], axis=1)
    bits, present = _bits(parts), (parts > 0).sum(axis=0)
    coding = present * bits / np.maximum(parts.sum(axis=0), 1)
    cost = (
        np.log2(np.maximum(candidates, 1) * (3.0 ** present[0] - 2)) - coding[0] + coding[1:].sum(0)
    )
    gain = bits[0] - bits[1:].sum(axis=0)
    return (candidates > 0) & (gain > np.maximum(cost, TIE))


def information_gain(x: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Bits that each descriptor's MDL interval tells about the class; 0 if no cut pays.

    Clips that lack the descriptor are shared among its intervals by their sizes, as in Weka.
    """
    gains = np.zeros(x.shape[1])
    count = classes.max() + 1
    for column, cuts in enumerate(mdl_cuts(x, classes)):
        if np.isfinite(cuts).any():
            known = np.isfinite(x[:, column])
            table = np.zeros((count, len(cuts) + 1))
            np.add.at(table, (classes[known], np.searchsorted(cuts, x[known, column])), 1)
            table += np.outer(
                np.bincount(classes[~known], minlength=count), table.sum(0) / known.sum()
            )
            gains[column] = (_bits(table.sum(axis=1)) - _bits(table).sum()) / len(x)
    return gains
