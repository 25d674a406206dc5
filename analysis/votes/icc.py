"""Shrout and Fleiss's six intraclass correlations, on complete and incomplete designs.

The crossed variance components are those of Henderson's third method, which on a complete design
is the usual analysis of variance. The intervals are McGraw and Wong's, widened where leaving out
performers shows that their clips are not independent.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtri

from analysis.estimate import Estimate
from analysis.votes.coefficients import UNPAIRED, UNVARIED
from analysis.votes.intervals import jackknife, leaving_out, quotient, tidy_number
from analysis.votes.table import Votes

FORMS = tuple(f"icc_{model}_{size}" for size in "1k" for model in "123")

_UNCROSSED = "Raters share too few clips to tell a rater's bias from a clip's merit."
_MOST_STEPS = 1000
_EXACT = 1e-14  # stands in for an error of zero, as a share of the votes' variance


@dataclass(frozen=True)
class _Source:
    """A source of variance. Its mean square expects the error's plus `weight` times its own."""

    square: np.ndarray
    """The mean square, as `leaving_out` orders values."""
    freedom: float
    weight: float = 1


def intraclass(votes: Votes) -> dict[str, Estimate]:
    """Every form by its name. For the `k` forms, k is the harmonic mean of the votes a clip."""
    if votes.votes_per_clip.max() < 2:
        return dict.fromkeys(FORMS, Estimate(None, reason=UNPAIRED))
    if votes.code.min() == votes.code.max():
        return dict.fromkeys(FORMS, Estimate(None, reason=UNVARIED))
    if len(votes.clips) < 2:
        return dict.fromkeys(FORMS, Estimate(None, reason="It needs at least two clips."))
    value = (votes.value - votes.value.mean()) / votes.value.std()
    singles = [_one_way(votes, value), *_two_way(votes, value)]
    panel = 1 / (1 / votes.votes_per_clip).mean()
    return dict(zip(FORMS, [*singles, *(_of_mean(s, panel) for s in singles)], strict=True))


def _one_way(votes: Votes, value: np.ndarray) -> Estimate:
    size, clips = votes.votes_per_clip, len(votes.clips)
    within = _centred(value, votes.clip)
    freedom = len(votes) - clips
    error = _Source(_mean_square(votes, within**2, 1 - 1 / size[votes.clip], freedom), freedom)
    between = _Source(
        _mean_square(votes, (value - within) ** 2, 1 / size[votes.clip], clips - 1),
        clips - 1,
        (len(votes) - (size**2).sum() / len(votes)) / (clips - 1),
    )
    return _correlation(votes, between, error)


def _two_way(votes: Votes, value: np.ndarray) -> list[Estimate]:
    clips, raters, parts = len(votes.clips), len(votes.raters), _connected_parts(votes)
    freedom = len(votes) - clips - raters + parts
    if min(freedom, clips - parts, raters - parts) < 1:
        return [Estimate(None, reason=_UNCROSSED)] * 2
    residual, size = _residuals(votes, value), votes.votes_per_clip[votes.clip]
    repeats = np.bincount(votes.hearing)[votes.hearing]

    def source(other: np.ndarray, levels: int, share: np.ndarray) -> _Source:
        squares = _centred(value, other) ** 2 - residual**2
        weight = len(votes) - (repeats / np.bincount(other)[other]).sum()
        return _Source(_mean_square(votes, squares, share, levels), levels, weight / levels)

    clip = source(votes.rater, clips - parts, 1 / size)
    error = _Source(_mean_square(votes, residual**2, 1 - 1 / size, freedom), freedom)
    rater = source(votes.clip, raters - parts, 1 - 1 / size)
    return [_correlation(votes, clip, error, rater), _correlation(votes, clip, error)]


def _correlation(
    votes: Votes, clip: _Source, error: _Source, rater: _Source | None = None
) -> Estimate:
    """With `rater`, absolute agreement; without, consistency."""
    bias = (rater.square - error.square) / rater.weight if rater else np.zeros(1)
    rest = (clip.weight - 1) * error.square + clip.weight * bias
    values = quotient(clip.square - error.square, clip.square + rest)
    if not np.isfinite(values[0]):
        return Estimate(None, reason="The votes differ between raters only, not between clips.")
    value, freedom = float(values[0]), error.freedom
    if rater and error.square[0] + rater.square[0] > _EXACT:
        # Satterthwaite's degrees of freedom for the mix of rater and error variance.
        of_rater = clip.weight * value / rater.weight
        mix = np.array([of_rater, 1 - value + clip.weight * value - of_rater])
        mix *= [rater.square[0], error.square[0]]
        spread = (mix**2 / [rater.freedom, error.freedom]).sum()
        freedom = max(mix.sum() ** 2 / spread, 1) if spread else freedom
    squares = max(clip.square[0], 0) / fdtri(clip.freedom, freedom, [0.975, 0.025])
    low, high = quotient(squares - error.square[0], squares + rest[0])
    # Without any error the F interval is a single point, however few the clips.
    if votes.units.max() + 1 < len(votes.clips) or high - low < 1e-9:
        clustered = jackknife(values, undefined=UNVARIED)
        if clustered.low is None or clustered.high is None:
            return clustered
        low, high = min(low, clustered.low), max(high, clustered.high)
    if not np.isfinite([low, high]).all():
        return Estimate(tidy_number(value), reason="There are too few votes for an interval.")
    return Estimate(tidy_number(value), tidy_number(min(low, value)), tidy_number(max(high, value)))


def _of_mean(single: Estimate, panel: float) -> Estimate:
    """The Spearman-Brown step from one rater to the mean of a panel."""

    def step(value: float | None) -> float | None:
        if value is None or 1 + (panel - 1) * value < 1e-9:
            return None
        return tidy_number(panel * value / (1 + (panel - 1) * value))

    value, low, high = map(step, (single.value, single.low, single.high))
    if value is None or low is None:
        cause = "The clips differ too little, beside the raters' noise, to bound it from below."
        return Estimate(value, reason=single.reason or cause)
    return Estimate(value, low, high)


def _centred(value: np.ndarray, index: np.ndarray) -> np.ndarray:
    return value - (np.bincount(index, value) / np.bincount(index))[index]


def _mean_square(
    votes: Votes, squares: np.ndarray, share: np.ndarray, freedom: float
) -> np.ndarray:
    """`share` is each vote's part of the degrees of freedom, to leave out with its unit."""
    unit = votes.units[votes.clip]
    shares = leaving_out(np.bincount(unit, share))
    return quotient(leaving_out(np.bincount(unit, squares)), freedom * shares / shares[0])


def _residuals(votes: Votes, value: np.ndarray) -> np.ndarray:
    """What is left after fitting a value a clip and a bias a rater, by conjugate gradients."""
    given = np.bincount(votes.rater)
    residual = _centred(value, votes.clip)
    direction, before = np.zeros(len(given)), 1.0
    for _ in range(_MOST_STEPS):
        gradient = np.bincount(votes.rater, residual)
        size = (gradient**2 / given).sum()
        if size < _EXACT * len(votes):
            break
        direction, before = gradient / given + size / before * direction, size
        change = _centred(direction[votes.rater], votes.clip)
        residual -= size / (change**2).sum() * change
    return residual


def _connected_parts(votes: Votes) -> int:
    """How many sets of raters share no clip with one another."""
    clips, raters = len(votes.clips), len(votes.raters)
    if np.bincount(votes.rater[np.diff(votes.hearing, prepend=-1) > 0]).max() == clips:
        return 1
    from scipy.sparse import coo_array, csgraph

    links = np.ones(len(votes), dtype=bool), (votes.clip, clips + votes.rater)
    graph = coo_array(links, shape=(clips + raters,) * 2)
    return csgraph.connected_components(graph, directed=False, return_labels=False)
