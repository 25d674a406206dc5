"""How many volunteers equal one expert.

Each expert is held out in turn. That expert, and panels of volunteers, are then scored against the
same target: the consensus of the remaining experts. A lone expert is the target, and is scored by
their own repeats. Every possible panel counts, so nothing is random.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.estimate import Estimate
from analysis.files.plain import plain
from analysis.votes.intervals import jackknife, t_quantile
from analysis.votes.panel_design import choose_clips, find_sides
from analysis.votes.panel_scores import agreements, correlations
from analysis.votes.result_table import ResultTable, estimate_columns, with_interval_help
from analysis.votes.table import Votes
from analysis.votes.wording import counted, units_sentence, with_interval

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
    experts, crowd, is_expert, is_crowd = find_sides(votes, experts, crowd)
    benchmark, used, largest = choose_clips(votes, is_expert, is_crowd)
    panel, judges = (votes.where(side & used[votes.clip]) for side in (is_crowd, is_expert))
    score = correlations if votes.scale.ordered else agreements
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


def _difference(values: np.ndarray) -> Estimate:
    value, others = round(float(values[0]), 10), values[1:]
    units = len(others)
    if units < 3 or not np.isfinite(values).all():
        return Estimate(value)
    # One imagined unit that goes the other way keeps a few that are alike from looking certain.
    margin = float(t_quantile(units - 1) * np.sqrt((units - 1) * others.var() + units**-2 / 2))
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
