"""What adaptive stopping believes of a panel of raters, and how sure it can afford to be."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

LOWEST_BAR, HIGHEST_BAR = 0.8, 0.99
BUDGET = 0.49
"""The share of the cap that a clip is to get on average: half, less the forecast's error."""

_STEPS = 5
_BARS = 1 - np.geomspace(1 - LOWEST_BAR, 1 - HIGHEST_BAR, 30)
_FORECAST_CLIPS = 1000
_FORECAST_VOTES = 30


@dataclass(frozen=True, eq=False)
class Panel:
    """All but `raters` and the counts of votes are logarithms, with the true option last."""

    raters: list[Hashable]
    votes_by_rater: np.ndarray
    votes_by_clip: np.ndarray
    prior: np.ndarray
    evidence: np.ndarray
    """By rater and option chosen."""
    newcomer: np.ndarray
    support: np.ndarray
    """By clip: the prior and the evidence of its votes together."""


def fit_panel(
    clips: Sequence[Sequence[tuple[Hashable, int]]], options: int, *, prior_votes: int
) -> Panel:
    """Dawid and Skene's model, with each rater's confusions drawn toward those of all raters."""
    raters: dict[Hashable, int] = {}
    cell = np.array(
        [raters.setdefault(r, len(raters)) * options + o for each in clips for r, o in each], int
    )
    sizes = np.array([len(each) for each in clips], int)
    clip = np.repeat(np.arange(len(clips)), sizes)

    def totals(index: np.ndarray, rows: np.ndarray, length: int) -> np.ndarray:
        return np.column_stack([np.bincount(index, column, length) for column in rows.T])

    truth = totals(clip, np.eye(options)[cell % options], len(clips)) / sizes[:, None]
    for _ in range(_STEPS):
        counts = totals(cell, truth[clip], len(raters) * options).reshape(-1, options, options)
        pooled = counts.sum(axis=0) + 1
        pooled = pooled / pooled.sum(axis=0)
        counts = counts + prior_votes * pooled
        evidence = np.log(counts / counts.sum(axis=1, keepdims=True))
        prior = np.log(truth.sum(axis=0) + 1)
        support = prior + totals(clip, evidence.reshape(-1, options)[cell], len(clips))
        truth = _probabilities(support.T).T
    given = np.bincount(cell // options)
    return Panel(list(raters), given, sizes, prior, evidence, np.log(pooled), support)


def affordable_bar(panel: Panel, *, fewest: int, cap: int) -> float:
    """The highest bar that the budget is forecast to pay for, or else the lowest bar.

    The forecast plays clips out from where they stand, with votes drawn from the panel's model.
    """
    sizes = panel.votes_by_clip
    if not len(sizes):
        return HIGHEST_BAR
    rng = np.random.default_rng(0)
    clip = np.linspace(0, len(sizes), _FORECAST_CLIPS, endpoint=False).astype(int)
    support, given = panel.support[clip].T.copy(), sizes[clip]
    truth = _draw(_probabilities(support), rng)
    who = np.repeat(np.arange(len(panel.raters)), panel.votes_by_rater)
    surest, more = np.zeros(len(clip)), np.zeros(len(_BARS))
    for step in range(min(cap, _FORECAST_VOTES)):
        sureness = _probabilities(support).max(axis=0) * (given + step >= fewest)
        surest = np.maximum(surest, np.where(given + step >= cap, 1, sureness))
        more += np.searchsorted(np.sort(surest), _BARS) / len(clip)
        rater = rng.choice(who, len(clip))
        support += panel.evidence[rater, _draw(np.exp(panel.evidence[rater, :, truth].T), rng)].T
    affordable = sizes.mean() + more <= max(BUDGET * cap, fewest + 1)
    return float(_BARS[affordable].max(initial=LOWEST_BAR))


def _probabilities(support: np.ndarray) -> np.ndarray:
    """Of each row, in each column."""
    weights = np.exp(support - support.max(axis=0))
    return weights / weights.sum(axis=0)


def _draw(probabilities: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (probabilities.cumsum(axis=0)[:-1] < rng.random(probabilities.shape[1])).sum(axis=0)
