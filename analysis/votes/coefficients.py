"""Agreement among any number of raters, each of whom may have heard any of the clips.

Every coefficient is 1 - observed / expected disagreement. They differ in what they expect.
"""

from dataclasses import asdict, dataclass, replace
from typing import TypeVar

import numpy as np

from analysis.estimate import Estimate
from analysis.votes.distances import Distance, Nominal, for_level, squared
from analysis.votes.intervals import jackknife, leaving_out, quotient, share_of, tidy_number
from analysis.votes.table import Votes, renumbered

UNPAIRED = "No clip has two votes yet."
UNVARIED = "Every vote is the same, so agreement cannot be told from chance."

_UNSEEN_CLIPS = 3  # the rule of three: a study may well hold none of what it should hold three of

E = TypeVar("E", bound=Estimate)


@dataclass(frozen=True)
class Coefficient(Estimate):
    """With Gwet's linearised standard error, which other programs report."""

    standard_error: float | None = None


def krippendorff_alpha(votes: Votes) -> Coefficient:
    if votes.votes_per_clip.max() < 2:
        return Coefficient(None, reason=UNPAIRED)
    votes = votes.where(votes.votes_per_clip[votes.clip] > 1)
    size, ones, unit = votes.votes_per_clip, np.ones(len(votes)), votes.units
    totals = np.bincount(votes.code, minlength=len(votes.scale.options))
    distance = for_level(votes.scale.level, votes.scale.values, totals)

    differing = distance.within(votes.clip, votes.code, votes.code, ones) / (size - 1)
    count = leaving_out(np.bincount(unit, size))
    observed = quotient(leaving_out(np.bincount(unit, differing)), count)
    pairs = all_pairs(distance, unit[votes.clip], votes.code, votes.code, ones)
    expected = quotient(pairs, count * (count - 1))
    estimate = _beyond_chance(observed, expected, distance)
    estimate = _allowing_for_rare(estimate, distance, totals, len(size))

    chance = pairs[0] / len(votes) ** 2
    to_others = np.bincount(votes.clip, distance.to_all(totals)[votes.code]) / len(votes)
    centre = observed[0] * (size + (size.mean() - size) / len(votes))
    deviation = differing - centre - 2 * observed[0] / (chance or 1) * (to_others - chance * size)
    return _with_error(estimate, deviation / size.mean(), chance, unit)


def percent_agreement(votes: Votes) -> Estimate:
    """How often two votes on one clip are the same, averaged over clips."""
    paired = votes.votes_per_clip > 1
    if not paired.any():
        return Estimate(None, reason=UNPAIRED)
    differing = _differing(votes, Nominal(len(votes.scale.options)))
    return share_of(1 - differing[paired], renumbered(votes.units[paired])[1])


def fleiss_kappa(votes: Votes) -> Coefficient:
    distance = Nominal(len(votes.scale.options))
    estimate = _by_clip(votes, distance, base=0, slope=1)
    totals = np.bincount(votes.code, minlength=distance.options)
    return _allowing_for_rare(estimate, distance, totals, (votes.votes_per_clip > 1).sum())


def gwet_ac1(votes: Votes) -> Coefficient:
    return _gwet(votes, Nominal(len(votes.scale.options)))


def gwet_ac2(votes: Votes) -> Coefficient:
    """With quadratic weights."""
    return _gwet(votes, squared(votes.scale.values))


def cohen_kappa(
    first: np.ndarray, second: np.ndarray, unit: np.ndarray, distance: Distance
) -> Estimate:
    """Kappa of two aligned arrays of codes; with the squared distance, weighted kappa."""
    if not len(first):
        return Estimate(None, reason="No clip has a label from both.")
    unit = renumbered(unit)[1]
    count = leaving_out(np.bincount(unit))
    observed = quotient(leaving_out(np.bincount(unit, distance.between(first, second))), count)
    expected = quotient(all_pairs(distance, unit, first, second, np.ones(len(unit))), count**2)
    estimate = _beyond_chance(observed, expected, distance)
    totals = np.bincount(np.concatenate([first, second]), minlength=distance.options)
    return _allowing_for_rare(estimate, distance, totals, len(first))


def all_pairs(
    distance: Distance, unit: np.ndarray, first: np.ndarray, second: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """The summed distance from every `first` to every `second`, as `leaving_out` orders sums."""
    outward = weight * distance.to_all(np.bincount(second, weight, distance.options))[first]
    inward = weight * distance.to_all(np.bincount(first, weight, distance.options))[second]
    involving = np.bincount(unit, outward + inward) - distance.within(unit, first, second, weight)
    return outward.sum() - np.concatenate([[0], involving])


def _gwet(votes: Votes, distance: Distance) -> Coefficient:
    options = distance.options
    if options < 2:
        return Coefficient(None, reason="Only one option is known. Name the others (--options).")
    credit = options**2 - distance.to_all(np.ones(options)).sum()
    return _by_clip(votes, distance, base=1, slope=-credit / (options * (options - 1)))


def _by_clip(votes: Votes, distance: Distance, *, base: float, slope: float) -> Coefficient:
    """A coefficient in which clips weigh equally, and which expects a disagreement of
    base + slope × the chance that two votes drawn from all clips differ."""
    paired, unit = votes.votes_per_clip > 1, votes.units
    if not paired.any():
        return Coefficient(None, reason=UNPAIRED)
    differing = _differing(votes, distance)
    observed = quotient(*(leaving_out(np.bincount(unit, x)) for x in (differing, paired)))
    nominal, weight = Nominal(distance.options), 1 / votes.votes_per_clip[votes.clip]
    pairs = all_pairs(nominal, unit[votes.clip], votes.code, votes.code, weight)
    variety = quotient(pairs, leaving_out(np.bincount(unit)) ** 2)
    expected = base + slope * variety
    estimate = _beyond_chance(observed, expected, distance)

    shares = np.bincount(votes.code, weight, distance.options) / len(unit)
    own_variety = np.bincount(votes.clip, weight * (1 - shares[votes.code]))
    deviation = (differing - expected[0] * paired) / paired.mean() + expected[0] - observed[0]
    deviation -= 2 * (1 - (estimate.value or 0)) * slope * (own_variety - variety[0])
    return _with_error(estimate, deviation, expected[0], unit)


def _differing(votes: Votes, distance: Distance) -> np.ndarray:
    """The mean distance between two votes on each clip; 0 for a clip with one vote."""
    size = votes.votes_per_clip
    summed = distance.within(votes.clip, votes.code, votes.code, np.ones(len(votes)))
    return summed / np.maximum(size * (size - 1), 1)


def _beyond_chance(observed: np.ndarray, expected: np.ndarray, distance: Distance) -> Estimate:
    chance = expected[0] if isinstance(distance, Nominal) else 0.5
    return jackknife(1 - quotient(observed, expected), undefined=UNVARIED, chance=chance)


def _allowing_for_rare(estimate: E, distance: Distance, totals: np.ndarray, clips: int) -> E:
    """Raises the upper end by what a few more clips, unanimous on a rare label, would add.

    Where one label is rare, these coefficients hang on the few clips on which raters agree on it.
    A study may have none, and leaving clips out cannot show the variance of what is not there.
    Equally common labels change nothing.
    """
    if estimate.value is None or estimate.high is None:
        return estimate
    shares = totals / totals.sum()
    away = distance.to_all(shares)
    unseen = np.minimum(_UNSEEN_CLIPS / clips, shares)  # no more than the label's votes could fill
    growth = (2 * unseen * (away / (away @ shares) - 1)).max()
    gain = (1 - estimate.value) * growth / (1 + growth)
    high = estimate.value + np.hypot(estimate.high - estimate.value, gain)
    return replace(estimate, high=tidy_number(min(high, 1)))


def _with_error(
    estimate: Estimate, deviation: np.ndarray, expected: float, unit: np.ndarray
) -> Coefficient:
    """`deviation` is each clip's first-order effect on the observed disagreement."""
    if estimate.low is None:
        return Coefficient(**asdict(estimate))
    effects = np.bincount(unit, deviation) / (len(unit) * expected)
    error = np.sqrt((effects**2).sum() * len(effects) / (len(effects) - 1))
    return Coefficient(**asdict(estimate), standard_error=tidy_number(error))
