"""Adaptive stopping: whether a clip's votes so far make its consensus sure.

`learn` reads one group's votes on one question and returns a rule. Asking the rule about a clip is
a few additions in plain Python, so it fits inside a vote's transaction. The rule is learnt again
as the votes grow by `GROWTH`, which over a whole study costs as much as learning it ten times.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

from analysis.errors import EarpanelError

FEWEST_VOTES = 3
MARGIN = 1 / 8
"""Of a scale's span: half a step of a five-point scale."""

GROWTH = 1.1

_PRIOR_VOTES = 5
_Z = NormalDist().inv_cdf(0.975)

Ballot = tuple[Hashable, Any]
"""A rater, and the index of the option that they chose or the number that they gave."""


@dataclass(frozen=True, eq=False)
class Rule:
    by_clip: dict[Hashable, list[Ballot]]
    """The votes that it was learnt from."""

    def sure(self, ballots: Sequence[Ballot]) -> bool:
        raise NotImplementedError

    def settled(self, ballots: Sequence[Ballot]) -> bool:
        """Whether one clip, with these votes, needs no more."""
        return len(ballots) >= FEWEST_VOTES and self.sure(ballots)

    @cached_property
    def settled_clips(self) -> frozenset[Hashable]:
        """Of the clips that it was learnt from. One that an earlier rule settled may be missing."""
        return frozenset(clip for clip, ballots in self.by_clip.items() if self.settled(ballots))


@dataclass(frozen=True, eq=False)
class ChoiceRule(Rule):
    """Sure when one option is the true one with probability `bar`, given who chose what."""

    bar: float
    prior: list[float]
    evidence: dict[Hashable, list[list[float]]]
    """By rater and option chosen, the log-likelihood of each true option."""
    newcomer: list[list[float]]

    def sure(self, ballots: Sequence[Ballot]) -> bool:
        rows = [self.evidence.get(rater, self.newcomer)[option] for rater, option in ballots]
        support = list(map(sum, zip(self.prior, *rows, strict=True)))
        best = max(support)
        return 1 / sum([math.exp(each - best) for each in support]) >= self.bar


@dataclass(frozen=True, eq=False)
class ScaleRule(Rule):
    """Sure when the 95% interval of the mean reaches no further than `margin` either way."""

    margin: float
    usual_variance: float

    def sure(self, ballots: Sequence[Ballot]) -> bool:
        # Three equal votes are often luck, so a clip's spread is drawn toward the usual one.
        squares = _squares(ballots) + _PRIOR_VOTES * self.usual_variance
        variance = squares / (len(ballots) - 1 + _PRIOR_VOTES)
        return _Z * math.sqrt(variance / len(ballots)) <= self.margin


def learn(
    votes: Iterable[tuple[Hashable, Hashable, Any]],
    *,
    options: int | None = None,
    span: tuple[float, float] | None = None,
    cap: int = 9,
) -> Rule:
    """The rule for a choice among a number of `options`, or for a scale with this `span`.

    A vote is a clip, a rater, and the option's index or the number given. `cap` is the most
    votes that a clip may get.
    """
    by_clip = defaultdict(list)
    for clip, rater, value in votes:
        by_clip[clip].append((rater, value))
    if options is not None and options >= 2 and span is None:
        return _choice_rule(dict(by_clip), options, cap)
    if span is not None and span[0] < span[1] and options is None:
        return _scale_rule(dict(by_clip), span[1] - span[0])
    raise EarpanelError("Adaptive stopping needs either two or more options, or a scale's span.")


def _squares(ballots: Sequence[Ballot]) -> float:
    mean = sum([value for _, value in ballots]) / len(ballots)
    return sum([(value - mean) ** 2 for _, value in ballots])


def _scale_rule(by_clip: dict[Hashable, list[Ballot]], width: float) -> ScaleRule:
    # Until votes say otherwise, raters are taken to answer anywhere on the scale.
    squares = sum(map(_squares, by_clip.values())) + _PRIOR_VOTES * width**2 / 12
    freedom = sum(len(ballots) - 1 for ballots in by_clip.values()) + _PRIOR_VOTES
    return ScaleRule(by_clip, MARGIN * width, squares / freedom)


def _choice_rule(by_clip: dict[Hashable, list[Ballot]], options: int, cap: int) -> ChoiceRule:
    from analysis.trials.panel import affordable_bar, fit_panel

    # A lone vote agrees with itself, which says nothing of its rater.
    compared = [ballots for ballots in by_clip.values() if len(ballots) > 1]
    panel = fit_panel(compared, options, prior_votes=_PRIOR_VOTES)
    bar = affordable_bar(panel, fewest=FEWEST_VOTES, cap=cap)
    evidence = dict(zip(panel.raters, panel.evidence.tolist(), strict=True))
    return ChoiceRule(by_clip, bar, panel.prior.tolist(), evidence, panel.newcomer.tolist())
