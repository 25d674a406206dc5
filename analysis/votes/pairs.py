"""Agreement between two labels a clip: those of two raters, or a rater's first and second."""

from itertools import combinations

import numpy as np
import pandas as pd

from analysis.estimate import Estimate
from analysis.votes.coefficients import cohen_kappa
from analysis.votes.distances import Nominal, squared
from analysis.votes.intervals import share_of
from analysis.votes.result_table import estimate_columns
from analysis.votes.table import Votes

MOST_PAIRED = 40
"""Pairs grow with the square of the raters, so only this many, the busiest, are paired."""


def first_votes(votes: Votes, rater: int) -> np.ndarray:
    """The indices of one rater's votes, one a clip."""
    own = np.flatnonzero(votes.rater == rater)
    return own[np.diff(votes.clip[own], prepend=-1) > 0]


def compare_raters(
    votes: Votes, one: np.ndarray, other: np.ndarray
) -> tuple[int, dict[str, Estimate]]:
    """The number of clips that two results of `first_votes` share, and the agreement on them."""
    clips, first, second = np.intersect1d(
        votes.clip[one], votes.clip[other], assume_unique=True, return_indices=True
    )
    return len(clips), _compare(votes, votes.code[one[first]], votes.code[other[second]], clips)


def between_raters(votes: Votes, *, most: int = MOST_PAIRED) -> pd.DataFrame:
    """A row for each pair of raters who share at least two clips."""
    busiest = np.sort(np.argsort(-np.bincount(votes.rater), kind="stable")[:most])
    own = {rater: first_votes(votes, rater) for rater in busiest}
    rows = []
    for one, other in combinations(busiest, 2):
        clips, estimates = compare_raters(votes, own[one], own[other])
        if clips > 1:
            row = {"rater": votes.raters[one], "other": votes.raters[other], "clips": clips}
            for name, estimate in estimates.items():
                row |= estimate_columns(name, estimate)
            rows.append(row)
    return pd.DataFrame(rows)


def on_repeats(votes: Votes) -> dict[str, Estimate]:
    """The agreement of raters with themselves, over all clips that they heard again."""
    twice = votes.again >= 0
    return _compare(votes, votes.code[twice], votes.again[twice], votes.clip[twice])


def _compare(
    votes: Votes, first: np.ndarray, second: np.ndarray, clip: np.ndarray
) -> dict[str, Estimate]:
    scale, estimates = votes.scale, {}
    unit = np.unique(votes.units[clip], return_inverse=True)[1]
    if not scale.continuous:
        estimates["percent_agreement"] = share_of(1.0 * (first == second), unit)
    # Only the options in use, or each pair would cost as much as a slider has values.
    used, codes = np.unique([first, second], return_inverse=True)
    first, second = codes.reshape(2, -1)
    if not scale.continuous:
        estimates["cohen_kappa"] = cohen_kappa(first, second, unit, Nominal(len(used)))
    if scale.ordered:
        distance = squared(scale.values[used] if len(used) else scale.values[:1])
        estimates["weighted_kappa"] = cohen_kappa(first, second, unit, distance)
    return estimates
