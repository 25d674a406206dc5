"""The results of comparison trials: a dot and a 95% interval for each clip, pair or condition."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from analysis.plots.style import ACCENT, CONTRAST, GRID, INK, MUTED, fitted, new_axes
from analysis.trials.kinds import AB, ABX, BEST_WORST, MUSHRA
from analysis.trials.ranking import Ranking

_MOST_NAMED = 30
_MOST_DRAWN = 400
_AXES = {
    AB: ("score", "Bradley-Terry score\n95% intervals; dashed: average", "clips"),
    BEST_WORST: ("score", "Best-worst score\n95% intervals; dashed: average", "clips"),
    ABX: ("share", "X identified\n95% intervals; dashed: guessing", "pairs"),
    MUSHRA: ("mean", "Mean rating\n95% intervals", "conditions"),
}


def ranking_figure(result: Ranking) -> Figure:
    """Rows are in the first group's order. Too many to name are drawn as a curve, without names."""
    column, title, things = _AXES[result.kind]
    table = result.table.assign(name=_names(result), value=result.table[column])
    if "part" not in table:
        table["part"] = 1
    groups = list(dict.fromkeys(table["group"]))
    named = table["name"].nunique() <= _MOST_NAMED
    ordered = table.sort_values(
        ["group", "part", "value"] if named else ["group", "value"],
        ascending=[True] * (1 + named) + [False],
    ).drop_duplicates("name")
    table["row"] = pd.Index(ordered["name"]).get_indexer(table["name"])

    step = max(0.42 if result.kind == ABX else 0.27, 0.13 * min(len(groups), 4) + 0.08)
    figure, axes = new_axes(height=1.3 + step * max(len(ordered), 1) if named else 4)
    _draw(axes, table, groups, named=named)
    if named:
        axes.set_yticks(range(len(ordered)), [_label(name) for name in ordered["name"]], size=9)
        for row in np.flatnonzero(np.diff(ordered["part"])):
            axes.axhline(row + 0.5, color=MUTED, linewidth=0.6)
    else:
        axes.set_yticks([])
        shown = f" ({_MOST_DRAWN} or fewer drawn)" if len(ordered) > _MOST_DRAWN else ""
        axes.set_ylabel(f"{len(ordered):,} {things}, in order{shown}")
    edge = max(0.5, 0.02 * len(ordered))
    axes.set_ylim(max(len(ordered), 1) - 1 + edge, -edge)
    _scale(axes, result.kind)
    unlinked = "\nComparable only within a part" if table["part"].max() > 1 else ""
    axes.set_xlabel(title + unlinked)
    if len(groups) > 1:
        figure.legend(loc="outside upper center", ncols=min(len(groups), 2), frameon=False)
    return figure


def _names(result: Ranking) -> pd.Series:
    table = result.table
    if result.kind == ABX:
        return pd.Series(zip(table["clip"], table["other_clip"], strict=True)).map("\0".join)
    return table["condition" if result.kind == MUSHRA else "clip"]


def _label(name: str) -> str:
    """A long name keeps its end as well, where takes usually differ."""
    parts = [" ".join(part.split()) for part in name.split("\0")]
    return "\nvs ".join(p if len(p) <= 20 else f"{p[:10]}…{p[-9:]}" for p in parts)


def _draw(axes: Axes, table: pd.DataFrame, groups: list[str], *, named: bool) -> None:
    looks = zip(cycle([ACCENT, CONTRAST, INK, MUTED]), cycle("osD^v"))
    every = -(-(table["row"].max() + 1) // _MOST_DRAWN) if len(table) else 1
    for index, (group, (colour, marker)) in enumerate(zip(groups, looks, strict=False)):
        own = table[(table["group"] == group) & (table["row"] % every == 0)]
        rows = own["row"] + 0.7 * (index - (len(groups) - 1) / 2) / len(groups)
        width, alpha, size = (1.8, 1, 24) if named else (0.8, 0.25, 6)
        axes.hlines(rows, own["low"], own["high"], color=colour, linewidth=width, alpha=alpha)
        # A space keeps matplotlib from hiding a name that starts with an underscore.
        label = " " + fitted(group, width=22, lines=1)
        axes.scatter(own["value"], rows, size, color=colour, marker=marker, zorder=3, label=label)


def _scale(axes: Axes, kind: str) -> None:
    axes.grid(axis="x", color=GRID)
    if kind == MUSHRA:
        axes.set(xlim=(-3, 103), xticks=range(0, 101, 20))
        for index, word in enumerate(("bad", "poor", "fair", "good", "excellent")):
            above = axes.get_xaxis_transform()
            axes.text(10 + 20 * index, 1.01, word, transform=above, ha="center", c=MUTED, size=8)
        return
    axes.axvline(0.5 if kind == ABX else 0, color=MUTED, linestyle="--", linewidth=1)
    if kind == ABX:
        axes.set_xlim(-0.03, 1.03)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
