"""Scores of held-out predictions, with intervals that resample units, usually performers.

The resampling is Rubin's Bayesian bootstrap: each draw gives every unit a random weight, so no
draw loses a rare class. The same seed and units give the same weights, which pairs two scores.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from analysis.estimate import Estimate
from analysis.learning.metrics import CLASS_METRICS, SCALE_METRICS

DRAWS = 1000
CELLS_AT_ONCE = 1_000_000
UNDEFINED = "undefined, because the labels or the predictions are all the same"


@dataclass(frozen=True)
class Score:
    estimate: Estimate
    draws: np.ndarray
    """The metric under each resampling of the units."""
    standard_error: float
    units: int


def score(
    truth: np.ndarray,
    predicted: np.ndarray,
    units: np.ndarray,
    *,
    seed: int,
    ranked: np.ndarray | None = None,
    shares: np.ndarray | float = 1,
    headline_only: bool = False,
) -> dict[str, Score]:
    """Each metric of `predicted` (repeats, clips, outputs), averaged over the repeats.

    Spearman's correlation is of `ranked` instead, if that is given. `shares` is how much each
    clip counts.
    """
    metrics = SCALE_METRICS if predicted.shape[2] == 1 else CLASS_METRICS
    if headline_only:
        metrics = dict(list(metrics.items())[:1])
    said = dict.fromkeys(metrics, predicted) | ({} if ranked is None else {"spearman": ranked})
    units = np.unique(units, return_inverse=True)[1]
    count = int(units.max()) + 1
    random = np.random.default_rng(seed)
    draws: dict[str, list[np.ndarray]] = {name: [] for name in metrics}
    # The repeats share the draws between them, so the luck of the folds is in the interval.
    batches = max(len(predicted), DRAWS * len(truth) // CELLS_AT_ONCE)
    for batch in range(batches):
        weights = random.standard_exponential((-(-DRAWS // batches), count)).take(units, axis=1)
        weights *= shares
        for name, metric in metrics.items():
            draws[name].append(metric(truth, said[name][batch % len(predicted)], weights))
    even = shares * np.ones((1, len(truth)))
    scores = {}
    for name, metric in metrics.items():
        value = float(np.mean([metric(truth, repeat, even) for repeat in said[name]]))
        drawn = np.concatenate(draws[name])
        if np.isnan(value) or count < 2:
            reason = UNDEFINED if np.isnan(value) else "there are too few clips for an interval"
            estimate = Estimate(None if np.isnan(value) else value, reason=reason)
            scores[name] = Score(estimate, drawn, np.nan, count)
        elif name in CLASS_METRICS:
            worth = count if name == "accuracy" else min(count, _balanced_units(truth, units))
            scores[name] = _share(value, drawn, count, worth, np.random.default_rng(seed))
        else:
            scores[name] = _measure(name, value, drawn, count)
    return scores


def _balanced_units(truth: np.ndarray, units: np.ndarray) -> float:
    """The units that a mean over classes is worth: a rare class pulls it down."""
    sizes = np.array([len(np.unique(units[truth == label])) for label in np.unique(truth)])
    return len(sizes) ** 2 / float((1 / sizes).sum())


def _share(
    value: float, draws: np.ndarray, units: int, worth: float, random: np.random.Generator
) -> Score:
    """Adds half a unit that is all right and half that is all wrong, which is Jeffreys' interval
    when each unit is one clip. Ten right out of ten would otherwise read as certainty."""
    seen, right, wrong = (random.gamma(shape, size=len(draws)) for shape in (worth, 0.5, 0.5))
    tempered = (seen * draws + right) / (seen + right + wrong)
    low, high = np.quantile(tempered, [0.025, 0.975])
    estimate = Estimate(value, min(float(low), value), max(float(high), value))
    return Score(estimate, draws, standard_error(tempered, units), units)


def _measure(name: str, value: float, draws: np.ndarray, units: int) -> Score:
    """A t interval, on a scale where the metric has no bound: Fisher's z, or a logarithm."""
    scales: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
        "spearman": (lambda r: np.arctanh(np.clip(r, -0.9999, 0.9999)), np.tanh),
        "r_squared": (lambda r: -np.log(1 + 1e-9 - r), lambda z: 1 - np.exp(-z)),
        "mean_absolute_error": (lambda error: np.log(error + 1e-12), np.exp),
    }
    stretch, shrink = scales[name]
    error = standard_error(stretch(draws), units)
    low, high = shrink(stretch(value) + np.array([-1, 1]) * margin(error, units))
    estimate = Estimate(value, min(float(low), value), max(float(high), value))
    return Score(estimate, draws, error, units)


def standard_error(draws: np.ndarray, units: int) -> float:
    """The bootstrap's spread is short by this factor, which matters with few units."""
    return float(draws.std() * np.sqrt((units + 1) / (units - 1)))


def margin(error: float, units: int, tests: int = 1) -> float:
    return float(stdtrit(units - 1, 1 - 0.025 / tests) * error)


def score_record(scores: dict[str, Score]) -> dict[str, Any]:
    """For JSON: each metric's value under its name, and its interval under `intervals`."""
    return {name: found.estimate.value for name, found in scores.items()} | {
        "intervals": {name: asdict(found.estimate) for name, found in scores.items()}
    }


def headline(scores: dict[str, Score]) -> Score:
    return next(iter(scores.values()))
