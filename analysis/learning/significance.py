"""Tests: against chance, between two models, and of many results at once. All are two-sided."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr

from analysis.estimate import Estimate
from analysis.learning.scoring import UNDEFINED, Score, margin, standard_error

LEVEL = 0.05

# In cross-validation each clip helps to predict the clips that help to predict it. Where there is
# nothing to learn, this doubles the variance that resampling the predictions shows.
SHARED_TRAINING = np.sqrt(2)


@dataclass(frozen=True)
class Difference:
    """One score minus another, or minus chance."""

    value: float | None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    significant: bool = False
    reason: str | None = None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high, self.reason)


def against_chance(found: Score, chance: float, *, correlation: bool) -> Difference:
    """Significant only if the score is above chance, and its whole interval too."""
    value, low, high = found.estimate.value, found.estimate.low, found.estimate.high
    if value is None or low is None or high is None:
        return Difference(None, reason=found.estimate.reason)
    excess = np.arctanh(np.clip(value, -0.9999, 0.9999)) if correlation else value - chance
    p = _t_test(excess, found.standard_error * SHARED_TRAINING, found.units - 1)
    return Difference(value - chance, low - chance, high - chance, p, p < LEVEL and low > chance)


def paired_difference(
    first: Score, second: Score, *, differing: int, limit: float, tests: int = 1
) -> Difference:
    """Of two scores on the same clips. `differing` is the number of units on which the two fare
    differently: even if all fell one way, a sign test's p could not be lower than they allow.
    No difference in the metric can exceed `limit`. Both p and the interval have Bonferroni's
    adjustment for `tests`, and the interval holds 0 exactly when p is not significant."""
    if first.estimate.value is None or second.estimate.value is None:
        return Difference(None, reason=UNDEFINED)
    value = first.estimate.value - second.estimate.value
    error = standard_error(first.draws - second.draws, first.units) * SHARED_TRAINING
    p = min(1.0, tests * max(_t_test(value, error, first.units - 1), 2.0 ** (1 - differing)))
    reach = max(margin(error, first.units, tests), 0.0 if p < LEVEL else abs(value))
    # No disagreement among a few units does not show that there is none: the rule of three.
    if differing < 2:
        reach = max(reach, min(1.0, 3 / first.units))
    return Difference(value, max(value - reach, -limit), min(value + reach, limit), p, p < LEVEL)


def corrected_t_test(differences: np.ndarray, *, folds: int) -> float:
    """Nadeau and Bengio's p for the differences between two learners in every fold of every
    repeat. The variance allows for training sets that overlap."""
    variance = differences.var(ddof=1) * (1 / differences.size + 1 / (folds - 1))
    return _t_test(differences.mean(), np.sqrt(variance), differences.size - 1)


def _t_test(value: float, error: float, freedom: float) -> float:
    if error < 1e-12:
        return 1.0 if abs(value) < 1e-12 else 0.0
    return float(2 * stdtr(freedom, -abs(value) / error))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment. NaN is a test that was not made."""
    order = np.argsort(p)
    factors = np.isfinite(p).sum() - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * factors))
    return adjusted


def together(tests: Sequence[Difference]) -> list[Difference]:
    """The tests as one family, with Holm's p-values."""
    adjusted = holm(np.array([np.nan if test.p is None else test.p for test in tests]))
    return [
        test
        if test.p is None
        else replace(test, p=float(p), significant=test.significant and bool(p < LEVEL))
        for test, p in zip(tests, adjusted, strict=True)
    ]
