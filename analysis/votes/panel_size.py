"""How many volunteers equal one expert.

Each expert is held out in turn. That expert, and panels of volunteers, are then scored against the
same target: the consensus of the remaining experts. A lone expert is the target, and is scored by
their own repeats. Every possible panel counts, so nothing is random.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.estimate import Estimate
from analysis.files.plain import plain
from analysis.files.reading import listed
from analysis.votes.intervals import jackknife, leaving_out, quotient, t_quantile
from analysis.votes.majority import leaders, vote_counts
from analysis.votes.result_table import ResultTable, estimate_columns, with_interval_help
from analysis.votes.subpanels import winning_chances
from analysis.votes.table import Votes, renumbered
from analysis.votes.wording import counted, units_sentence, with_interval

LARGEST_PANEL = 25
_KEPT_SHARE = 0.8  # of the clips, when choosing the largest panel that they all allow
_FEWEST_OVERLAPS = 10
_NO_BENCHMARK = "Too few clips have two experts' votes, and no expert heard a clip again."


@dataclass(frozen=True, eq=False)
class PanelCurve:
    experts: str
    crowd: str
    measure: str
    """"agreement" (a share of clips) for categories, or "correlation" for a scale."""
    benchmark: str | None
    """What one expert is scored against: "other experts", "own repeats", or nothing."""
    expert: Estimate
    curve: pd.DataFrame
    """`size`, then `agreement` and its `difference` from one expert's, each with an interval."""
    matches_at: int | None
    """The smallest panel whose estimate reaches one expert's."""
    short_until: int | None
    """Panels up to this size fall short by more than chance explains."""
    ahead_from: int | None
    """Panels from this size on are ahead by more than chance explains."""
    clips: int
    performers: int | None
    sentences: tuple[str, ...] = ()

    def tables(self) -> dict[str, ResultTable]:
        frame = self.curve.dropna(axis=1, how="all")
        help = {
            "size": "The raters in a panel.",
            "agreement": "The correlation of a panel's mean with the experts' mean."
            if self.measure == "correlation"
            else "How often a panel's majority is the experts'; a tie earns its share.",
            "difference": "The panel's agreement less that of one expert.",
        }
        meaning = f"How far panels drawn from “{self.crowd}” agree with “{self.experts}”."
        return {"panel": ResultTable("Panel size", meaning, frame, with_interval_help(help, frame))}

    def summary(self) -> dict[str, Any]:
        return plain(self)


def panel_curve(
    votes: Votes, *, experts: str | None = None, crowd: str | None = None
) -> PanelCurve:
    """By default the experts are the group of that name, and the crowd is everyone else."""
    experts, crowd, is_expert, is_crowd = _sides(votes, experts, crowd)
    benchmark, used, largest = _design(votes, is_expert, is_crowd)
    panel, judges = (votes.where(side & used[votes.clip]) for side in (is_crowd, is_expert))
    score = _correlations if votes.scale.ordered else _agreements
    one, *by_size = score(panel, judges, benchmark, largest)

    def estimate(values: np.ndarray) -> Estimate:
        undefined = "The votes do not vary between clips."
        floor = -1 if votes.scale.ordered else 0
        return jackknife(values, undefined=undefined, floor=floor, chance=1)

    curve = pd.DataFrame(
        {"size": size}
        | estimate_columns("agreement", estimate(values))
        | estimate_columns("difference", _difference(values - one))
        for size, values in enumerate(by_size, start=1)
    )
    sizes = curve["size"].to_numpy()
    reached = sizes[curve["difference"] >= 0]
    short = int((curve["difference_high"] < 0).cummin().sum())
    ahead = int((curve["difference_low"] > 0)[::-1].cummin().sum())
    result = PanelCurve(
        experts=experts,
        crowd=crowd,
        measure="correlation" if votes.scale.ordered else "agreement",
        benchmark=benchmark,
        expert=estimate(one) if benchmark else Estimate(None, reason=_NO_BENCHMARK),
        curve=curve,
        matches_at=int(reached[0]) if len(reached) else None,
        short_until=short or None,
        ahead_from=largest - ahead + 1 if ahead else None,
        clips=int(used.sum()),
        performers=votes.count_performers(np.flatnonzero(used)),
    )
    return replace(result, sentences=_sentences(result, left_out=int((~used).sum())))


def _sides(
    votes: Votes, experts: str | None, crowd: str | None
) -> tuple[str, str, np.ndarray, np.ndarray]:
    """The names of the two sides, and whether each vote is theirs."""
    if not (experts := experts or "+".join(votes.expert_groups)):
        groups = f" The groups are {listed(votes.group_names)}." if votes.group_names else ""
        raise EarpanelError(f"No group is called “expert”. Name the experts (--experts).{groups}")
    is_expert = votes.members(experts)
    is_crowd = votes.members(crowd) if crowd else ~is_expert
    if (is_expert & is_crowd).any():
        shared = listed(votes.raters[is_expert & is_crowd])
        raise EarpanelError(f"The crowd must leave the experts out, but both have {shared}.")
    if not is_crowd.any():
        raise EarpanelError(f"Nobody but “{experts}” has voted, so there is no panel to draw.")
    if votes.hearing[-1] + 1 < len(votes):
        raise EarpanelError("A panel counts each rater once: use --duplicates first or last.")
    others = set(votes.groups[is_crowd]) - set(votes.groups[is_expert])
    crowd = crowd or "+".join(sorted(others)) or "the others"
    return experts, crowd, is_expert[votes.rater], is_crowd[votes.rater]


def _design(
    votes: Votes, is_expert: np.ndarray, is_crowd: np.ndarray
) -> tuple[str | None, np.ndarray, int]:
    """The benchmark, the clips on which every point is measured, and the largest panel."""
    by_experts, by_crowd = (np.bincount(votes.clip, side) for side in (is_expert, is_crowd))
    used = (by_experts > 0) & (by_crowd > 0)
    if not used.any():
        raise EarpanelError("No clip has votes from both the experts and the crowd.")
    overlap = used & (by_experts > 1)
    overlapping = overlap.sum() >= min(_FEWEST_OVERLAPS, used.sum() / 2)
    used = overlap if overlapping else used
    largest = min(int(np.quantile(by_crowd[used], 1 - _KEPT_SHARE, method="lower")), LARGEST_PANEL)
    used &= by_crowd >= largest
    repeated = (is_expert & used[votes.clip] & (votes.again >= 0)).any()
    return "other experts" if overlapping else "own repeats" if repeated else None, used, largest


def _agreements(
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


def _correlations(
    panel: Votes, judges: Votes, benchmark: str | None, largest: int
) -> Iterator[np.ndarray]:
    """As `_agreements`, from the moments of a mean drawn without replacement."""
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


def _difference(values: np.ndarray) -> Estimate:
    value, others = round(float(values[0]), 10), values[1:]
    if len(others) < 3 or not np.isfinite(values).all() or others.std() < 1e-12:
        return Estimate(value)
    margin = float(t_quantile(len(others) - 1) * np.sqrt((len(others) - 1) * others.var()))
    return Estimate(value, round(value - margin, 10), round(value + margin, 10))


def _sentences(result: PanelCurve, *, left_out: int) -> tuple[str, ...]:
    spec = "z.2f" if result.measure == "correlation" else ".0%"
    points = result.curve.dropna(subset="agreement")
    if points.empty:
        return ("The votes do not vary between clips, so panels cannot be scored.",)

    def point(index: int) -> str:
        size, *values = points.iloc[index, :4]
        estimate = Estimate(*(None if np.isnan(value) else value for value in values))
        return f"{with_interval(estimate, spec)} for a panel of {size:.0f}"

    sentences = [
        f"On {counted(result.clips, 'clip')}, the {result.measure} of “{result.crowd}” with "
        f"“{result.experts}” is {' and '.join(dict.fromkeys([point(0), point(-1)]))}."
    ]
    if result.expert.value is None:
        sentences.append(f"One expert cannot be scored for comparison. {result.expert.reason}")
    elif result.benchmark == "own repeats":
        sentences.append(
            f"An expert's {result.measure} with their own repeats is "
            f"{with_interval(result.expert, spec)}. There is no second expert to compare with, "
            "and people agree more with themselves than with a colleague, so this is a high bar."
        )
    else:
        sentences.append(
            f"One expert's {result.measure} with the other experts is "
            f"{with_interval(result.expert, spec)}. Panels are scored against the same others."
        )
    if result.expert.value is not None:
        sentences.append(_answer(result))
    sentences += units_sentence(result.clips, result.performers)
    if left_out:
        sentences.append(f"Left out {counted(left_out, 'clip')} with too few votes on one side.")
    return tuple(sentences)


def _answer(result: PanelCurve) -> str:
    largest = len(result.curve)
    parts = [
        f"The best estimate is that a panel of {result.matches_at} equals one expert."
        if result.matches_at
        else f"No panel of up to {largest} is estimated to reach that."
    ]
    if result.short_until:
        parts.append(f"Panels of up to {result.short_until} clearly fall short.")
    if result.ahead_from:
        parts.append(f"Panels of {result.ahead_from} or more are clearly ahead.")
    if (result.short_until or 0) + 1 < (result.ahead_from or largest + 1):
        sizes = "the other sizes" if parts[1:] else "any size"
        parts.append(f"For {sizes}, these votes cannot tell which does better.")
    return " ".join(parts)
