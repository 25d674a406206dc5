"""One expert, and volunteers' panels of each size, scored against the same experts."""

from collections.abc import Iterator

import numpy as np

from analysis.votes.intervals import leaving_out, quotient
from analysis.votes.majority import leaders, vote_counts
from analysis.votes.subpanels import winning_chances
from analysis.votes.table import Votes, renumbered


def agreements(
    panel: Votes, judges: Votes, benchmark: str | None, largest: int
) -> Iterator[np.ndarray]:
    """One expert's score, then that of each panel size, as `leaving_out` orders values."""
    counts, size = vote_counts(judges), judges.votes_per_clip[:, None]
    options = np.eye(counts.shape[1], dtype=int)
    target, hits = counts / size, np.zeros(len(counts))
    if benchmark == "other experts":
        target = np.zeros(counts.shape)
        for option in np.unique(judges.code):
            leading = leaders(counts - options[option])
            part = leading / leading.sum(axis=1, keepdims=True) * counts[:, [option]] / size
            target += part
            hits += part[:, option]
        yield _mean(judges.units, hits)
    else:
        same, twice = judges.code == judges.again, judges.again >= 0
        yield _mean(judges.units[judges.clip], same, twice)
    chances, pattern, ranked = winning_chances(vote_counts(panel), largest)
    target = np.take_along_axis(target, ranked, axis=1)
    for index in range(largest):
        yield _mean(judges.units, (chances[pattern, :, index] * target).sum(axis=1))


def correlations(
    panel: Votes, judges: Votes, benchmark: str | None, largest: int
) -> Iterator[np.ndarray]:
    """As `agreements`, from the moments of a mean drawn without replacement."""
    centre, spread = judges.value.mean(), judges.value.std() or 1
    own, clip = (judges.value - centre) / spread, judges.clip
    size, unit = judges.votes_per_clip[clip], judges.units[clip]
    if benchmark == "other experts":
        target = (np.bincount(clip, own)[clip] - own) / (size - 1)
        yield _correlation(unit, 1 / size, own, 0, target)
    else:
        target, again = own, (judges.scale.values[judges.again] - centre) / spread
        yield _correlation(unit, 1.0 * (judges.again >= 0), again, 0, target)
    value, count = (panel.value - centre) / spread, panel.votes_per_clip
    mean = np.bincount(panel.clip, value) / count
    variance = np.bincount(panel.clip, (value - mean[panel.clip]) ** 2) / np.maximum(count - 1, 1)
    for drawn in range(1, largest + 1):
        scatter = variance * (1 / drawn - 1 / count)
        yield _correlation(unit, 1 / size, mean[clip], scatter[clip], target)


def _mean(unit: np.ndarray, values: np.ndarray, weight: np.ndarray | float = 1) -> np.ndarray:
    weights = weight * np.ones(len(unit))
    sums = (np.bincount(renumbered(unit)[1], x) for x in (values * weights, weights))
    return quotient(*map(leaving_out, sums))


def _correlation(
    unit: np.ndarray, weight: np.ndarray, x: np.ndarray, scatter: np.ndarray | float, y: np.ndarray
) -> np.ndarray:
    """`x` is the mean of a value that varies around it with the variance `scatter`."""
    mx, my, xx, yy, xy = (_mean(unit, v, weight) for v in (x, y, x * x + scatter, y * y, x * y))
    spreads = [np.where(square > 1e-11, square, np.nan) for square in (xx - mx**2, yy - my**2)]
    return ((xy - mx * my) / np.sqrt(spreads[0] * spreads[1])).clip(-1, 1)
