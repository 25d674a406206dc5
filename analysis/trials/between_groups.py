"""Whether two groups put the clips in the same order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from analysis.estimate import Estimate
from analysis.votes.intervals import leaving_out, quotient, t_quantile, tidy_number
from analysis.votes.wording import counted, with_interval

_FEWEST_UNITS = 4
_ENOUGH_PARTS = 8


@dataclass(frozen=True)
class GroupAgreement:
    first: str
    second: str
    clips: int
    units: int
    unit: str
    """What the interval takes as independent: "performer", "item" or "clip"."""
    pearson: Estimate
    spearman: float | None

    @property
    def sentence(self) -> str:
        sides, found = f"{self.first} and {self.second}", self.pearson
        if found.value is None:
            return f"The scores of {sides} cannot be correlated. {found.reason}"
        if found.low is None or found.high is None:
            verdict = found.reason
        elif found.low > 0 or found.high < 0:
            verdict = f"They tend to favour {'the same' if found.low > 0 else 'opposite'} clips."
        else:
            verdict = "That does not show whether they favour the same clips."
        source = "" if self.unit == "clip" else f" of {counted(self.units, self.unit)}"
        return (
            f"On {counted(self.clips, 'clip')}{source}, the scores of {sides} correlate at "
            f"{with_interval(found)}. {verdict} Noise in either group's scores lowers this figure."
        )


def group_agreement(
    names: tuple[str, str],
    first: pd.DataFrame,
    second: pd.DataFrame,
    performers: pd.Series,
    *,
    within_parts: bool,
) -> GroupAgreement:
    """Of two tables of `clip, score, part`. `within_parts`, only gaps inside a part count."""
    both = first.merge(second, on="clip")
    both["part"] = both.groupby(["part_x", "part_y"]).ngroup()
    scores = both[["score_x", "score_y"]]
    if within_parts:
        both = both[both.duplicated("part", keep=False)]
        scores = scores.loc[both.index] - scores.groupby(both["part"]).transform("mean")
    performer = both["clip"].map(performers).astype(str)
    if (performer != "").any():
        unit, keys = "performer", ("by " + performer).where(performer != "", "clip " + both["clip"])
    elif both["part"].nunique() >= _ENOUGH_PARTS:
        unit, keys = "item", both["part"]
    else:
        unit, keys = "clip", both["clip"]
    units, distinct = pd.factorize(keys)
    if len(both) < 3 or scores.std().min() < 1e-9:
        reason = "That needs three clips in common, with scores that differ."
        return GroupAgreement(
            *names, len(both), len(distinct), unit, Estimate(None, reason=reason), None
        )
    pearson = _correlation(scores["score_x"].to_numpy(), scores["score_y"].to_numpy(), units)
    spearman = tidy_number(scores.round(9).corr("spearman").iloc[0, 1])
    return GroupAgreement(*names, len(both), len(distinct), unit, pearson, spearman)


def _correlation(x: np.ndarray, y: np.ndarray, unit: np.ndarray) -> Estimate:
    """Fisher's interval or, where units hold several clips, a jackknife of his z if wider."""
    x, y = x - x.mean(), y - y.mean()
    n, sx, sy, xx, yy, xy = (
        leaving_out(np.bincount(unit, terms))
        for terms in (np.ones(len(x)), x, y, x * x, y * y, x * y)
    )
    r = quotient(n * xy - sx * sy, np.sqrt(np.maximum((n * xx - sx**2) * (n * yy - sy**2), 0)))
    value, units = tidy_number(r[0]), len(r) - 1
    if units < _FEWEST_UNITS or not np.isfinite(r).all():
        return Estimate(value, reason="There are too few clips or performers for an interval.")
    z = np.arctanh(r.clip(-1 + 1e-9, 1 - 1e-9))
    jackknifed = t_quantile(units - 1) * np.sqrt((units - 1) * z[1:].var())
    margin = max(jackknifed if units < len(x) else 0, ndtri(0.975) / np.sqrt(len(x) - 3))
    low, high = np.tanh([z[0] - margin, z[0] + margin])
    return Estimate(value, min(tidy_number(low), value), max(tidy_number(high), value))
