"""How far raters agree: every coefficient, and the same by group, category, pair and repeat."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis.estimate import Estimate
from analysis.files.plain import plain
from analysis.votes import agreement_wording as wording
from analysis.votes.breakdowns import between_groups, by_category
from analysis.votes.pairs import MOST_PAIRED, between_raters, on_repeats
from analysis.votes.registry import COEFFICIENTS, all_coefficients, inapplicable
from analysis.votes.result_table import ResultTable, with_interval_help
from analysis.votes.table import Votes

MOST_GROUPS = 50


@dataclass(frozen=True, eq=False)
class Panel:
    """The agreement among one set of raters."""

    votes: int
    clips: int
    raters: int
    performers: int | None
    coefficients: dict[str, Estimate]
    """Every name of `registry.COEFFICIENTS`; one that is undefined has a reason."""
    applicable: tuple[str, ...]
    """The coefficients that are meant for such votes, and that tables show."""

    def frame(self) -> pd.DataFrame:
        return _coefficient_rows({name: self.coefficients[name] for name in self.applicable})


@dataclass(frozen=True, eq=False)
class Agreement(Panel):
    level: str
    options: tuple[str, ...] | None
    """None for measurements."""
    groups: dict[str, Panel]
    """Empty unless there are several."""
    between_groups: pd.DataFrame
    categories: pd.DataFrame
    pairs: pd.DataFrame
    repeated: int
    repeats: dict[str, Estimate]
    """Raters' agreement with themselves, on the `repeated` votes."""
    sentences: tuple[str, ...]

    def tables(self) -> dict[str, ResultTable]:
        """The tables that have rows, by name."""
        groups = [panel.frame().assign(group=name) for name, panel in self.groups.items()]
        by_group = pd.concat(groups, ignore_index=True) if groups else pd.DataFrame({"group": []})
        frames = {
            "coefficients": self.frame(),
            "groups": by_group[["group", *by_group.columns.drop("group")]],
            "between-groups": self.between_groups,
            "categories": self.categories,
            "pairs": self.pairs,
            "repeats": _coefficient_rows(self.repeats if self.repeated else {}),
        }
        return {
            name: ResultTable(*wording.TABLES[name], frame, with_interval_help(wording.HELP, frame))
            for name, frame in frames.items()
            if len(frame)
        }

    def summary(self) -> dict[str, Any]:
        """Everything, as plain JSON values."""
        return plain(self)


def agreement(votes: Votes, *, paired_raters: int = MOST_PAIRED) -> Agreement:
    """The agreement among all of these raters, with that inside and between their groups."""
    whole, names = _panel(votes), votes.group_names
    groups = {
        name: _panel(votes.where((votes.groups == name)[votes.rater]))
        for name in (names if 1 < len(names) <= MOST_GROUPS else [])
    }
    repeated, repeats = int((votes.again >= 0).sum()), on_repeats(votes)
    sentences = wording.overall(votes, whole.coefficients)
    for name, panel in groups.items():
        sentences.append(wording.of_group(name, panel.raters, panel.coefficients))
    if repeated:
        sentences.append(wording.of_repeats(repeated, repeats))
    sentences += wording.of_limits(votes, paired_raters, MOST_GROUPS)
    return Agreement(
        **vars(whole),
        level=votes.scale.level,
        options=None if votes.scale.continuous else votes.scale.options,
        groups=groups,
        between_groups=between_groups(votes),
        categories=by_category(votes),
        pairs=between_raters(votes, most=paired_raters),
        repeated=repeated,
        repeats=repeats,
        sentences=tuple(sentences),
    )


def _panel(votes: Votes) -> Panel:
    unfit = inapplicable(votes)
    return Panel(
        votes=len(votes),
        clips=len(votes.clips),
        raters=len(votes.raters),
        performers=votes.count_performers(np.arange(len(votes.clips))),
        coefficients=all_coefficients(votes),
        applicable=tuple(name for name in COEFFICIENTS if name not in unfit),
    )


def _coefficient_rows(estimates: dict[str, Estimate]) -> pd.DataFrame:
    rows = [
        (COEFFICIENTS[name][0], e.value, e.low, e.high, e.reason or COEFFICIENTS[name][1])
        for name, e in estimates.items()
    ]
    frame = pd.DataFrame(rows, columns=["coefficient", "value", "low", "high", "meaning"])
    return frame.astype(dict.fromkeys(["value", "low", "high"], float))
