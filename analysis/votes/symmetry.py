"""Whether two sides differ in one direction more than in the other.

If neither leans, swapping the sides for all of one unit's clips gives an equally likely result.
Where every clip is its own unit, that is the exact McNemar test; with performers, it counts them.
"""

import numpy as np
from scipy.special import bdtr, chdtrc, ndtr

from analysis.votes.table import renumbered

SEED = 0
_DRAWS = 10_000
_MOST_ENUMERATED = 14
_MOST_ADDITIONS = 2 * 10**8


def direction_p(direction: np.ndarray, unit: np.ndarray) -> float:
    """The two-sided p-value for directions of -1, 0 or 1, one a clip."""
    net = np.bincount(unit, direction).astype(np.int64)
    sizes, observed = np.abs(net[net != 0]), abs(net.sum())
    if not observed:
        return 1.0
    total = sizes.sum()
    against = (total - observed) // 2
    if sizes.min() == sizes.max():
        return min(1.0, 2 * float(bdtr(against // sizes[0], len(sizes), 0.5)))
    if len(sizes) * against > _MOST_ADDITIONS:
        return 2 * float(ndtr(-observed / np.sqrt((sizes**2).sum())))
    chances = np.zeros(against + 1)
    chances[0] = 1
    for size in np.sort(sizes):
        chances[size:] += chances[:-size].copy()
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def bowker_p(first: np.ndarray, second: np.ndarray, unit: np.ndarray) -> float:
    """Bowker's test that the table of two arrays of codes is symmetric."""
    differ = first != second
    if not differ.any():
        return 1.0
    classes = len(np.union1d(first, second))
    clustered = len(np.unique(unit)) < len(unit)
    first, second, unit = first[differ], second[differ], renumbered(unit[differ])[1]
    low, high = np.minimum(first, second), np.maximum(first, second)
    pair = renumbered(low * (high.max() + 1) + high)[1]
    direction, clips = np.sign(first - second), np.bincount(pair)
    observed = (np.bincount(pair, direction) ** 2 / clips).sum()
    if not clustered:
        return float(chdtrc(classes * (classes - 1) / 2, observed))

    net = np.zeros((unit.max() + 1, len(clips)), dtype=np.float32)
    np.add.at(net, (unit, pair), direction)
    swapped = (_swapped_sums(net).astype(float) ** 2 / clips).sum(axis=1)
    return float((swapped >= observed - 1e-9).mean())


def _swapped_sums(net: np.ndarray) -> np.ndarray:
    """Column sums under every choice of signs for the rows or, if too many, under a sample."""
    if len(net) <= _MOST_ENUMERATED:
        signs = np.arange(2 ** len(net))[:, None] >> np.arange(len(net)) & 1
        return (2 * signs - 1) @ net
    # Sorted by content, so that the draws depend on no one's name.
    kinds, counts = np.unique(net, axis=0, return_counts=True)
    random = np.random.default_rng(SEED)
    sums = [net.sum(axis=0)]
    for _ in range(_DRAWS // 100):
        signs = 2 * random.binomial(counts, 0.5, (100, len(counts))) - counts
        sums.append(signs.astype(np.float32) @ kinds)
    return np.vstack(sums)
