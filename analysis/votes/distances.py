"""How far apart two labels are, summed over all pairs of votes without ever listing the pairs.

Time and memory follow the votes, however many distinct values a slider gives.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

Terms = Iterator[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Nominal:
    """1 between different options."""

    options: int

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (first != second).astype(float)

    def to_all(self, totals: np.ndarray) -> np.ndarray:
        """Each option's summed distance to a collection that holds `totals` of each option."""
        return totals.sum() - totals

    def within(
        self, row: np.ndarray, first: np.ndarray, second: np.ndarray, weight: np.ndarray
    ) -> np.ndarray:
        """For each row, the summed distance from each of its `first` to each of its `second`."""
        cells = [row * self.options + first, row * self.options + second]
        size = (row.max() + 1) * self.options
        if size > 8 * len(row):
            numbers, found = pd.factorize(np.concatenate(cells))
            cells, size = np.split(numbers, 2), len(found)
        same = np.bincount(cells[1], weight, size)[cells[0]]
        return np.bincount(row, weight) ** 2 - np.bincount(row, weight * same)


@dataclass(frozen=True)
class Separable:
    """A distance of the form Σ f(a)·g(b). `terms` yields each f and g as an array over options."""

    options: int
    terms: Callable[[], Terms]

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return sum((f[first] * g[second] for f, g in self.terms()), np.zeros(()))

    def to_all(self, totals: np.ndarray) -> np.ndarray:
        return sum((f * (g * totals).sum() for f, g in self.terms()), np.zeros(()))

    def within(
        self, row: np.ndarray, first: np.ndarray, second: np.ndarray, weight: np.ndarray
    ) -> np.ndarray:
        products = (
            np.bincount(row, weight * f[first]) * np.bincount(row, weight * g[second])
            for f, g in self.terms()
        )
        return sum(products, np.zeros(()))


Distance = Nominal | Separable


def squared(values: np.ndarray) -> Separable:
    """The squared difference, as a share of the largest one."""
    x = (values - values.mean()) / (np.ptp(values) or 1)
    one = np.ones_like(x)
    terms = [(x * x, one), (one, x * x), (-2 * x, x)]
    return Separable(len(x), lambda: iter(terms))


def ratio(values: np.ndarray) -> Separable:
    """((a - b) / (a + b))², which is 1 - 4ab / (a + b)².

    1 / (a + b)² is the integral of t·exp(-ta)·exp(-tb) over t, whose terms separate. The trapezoid
    rule over log t gives it to twelve digits.
    """
    step = 0.25
    positive = values[values > 0] if values.any() else np.ones(1)
    nodes = np.arange(-np.log(positive.max()) - 17, -np.log(positive.min()) + 4, step)

    def terms() -> Terms:
        one, zero = np.ones_like(values), (values == 0).astype(float)
        yield one, one
        yield -zero, zero
        for t in np.exp(nodes):
            term = 2 * np.sqrt(step) * t * values * np.exp(-t * values)
            yield -term, term

    return Separable(len(values), terms)


def for_level(level: str, values: np.ndarray, totals: np.ndarray) -> Distance:
    """Krippendorff's distance for a level. The ordinal one is the squared one on mid-ranks."""
    if level == "nominal":
        return Nominal(len(values))
    if level == "ratio":
        return ratio(values)
    return squared(np.cumsum(totals) - totals / 2 if level == "ordinal" else values)
