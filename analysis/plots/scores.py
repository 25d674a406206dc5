"""Figures of scores with their intervals, drawn from a report's stored form."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.learning.metrics import METRIC_TITLES
from analysis.plots.style import (
    ACCENT,
    CONTRAST,
    GRID,
    INK,
    MUTED,
    fitted,
    new_axes,
    new_figure,
    style_axes,
)

Record = dict[str, Any]


def table_of(record: Record, name: str) -> pd.DataFrame:
    [found] = (table for table in record["tables"] if table["name"] == name)
    return pd.DataFrame(found["rows"], columns=found["columns"])


def results_figure(record: Record) -> Figure:
    """Each learner, then the yardsticks."""
    results = table_of(record, "results").rename(columns={"classifier": "model"})
    results = results[results["model"] != "baseline"]
    yardsticks = table_of(record, "baselines")
    return _one_panel(record, pd.concat([results, yardsticks]), [ACCENT] * len(results))


def subsets_figure(record: Record) -> Figure:
    subsets = table_of(record, "subsets")
    names = subsets["subset"] + " (" + subsets["size"].astype(str) + ")"
    return _one_panel(record, subsets.assign(model=names), [ACCENT] * len(subsets))


def search_figure(record: Record) -> Figure:
    return _one_panel(record, table_of(record, "scores"), [ACCENT, CONTRAST, ACCENT])


def matrix_figure(record: Record) -> Figure:
    """A panel for each group's labels: the two models, then the yardsticks."""
    rows = table_of(record, "matrix")
    figure = new_figure(height=1.1 + 0.4 * len(rows))
    panels = figure.subplots(2, sharex=True)
    for axes, group in zip(panels, record["data"]["groups"], strict=True):
        _intervals(style_axes(axes), record, rows[rows["tested_on"] == group], [ACCENT, CONTRAST])
        title = f"Tested on {fitted(group, lines=1)} labels"
        axes.set_title(title, loc="left", fontsize=10, fontweight="bold", color=INK)
    _score_axis(panels[1], record, rows)
    return figure


def curve_figure(record: Record) -> Figure:
    curve, (first, second) = table_of(record, "curve"), record["data"]["groups"]
    metric = record["data"]["metric"]
    figure, axes = new_axes()
    for group, colour, nudge in ((first, ACCENT, 0.97), (second, CONTRAST, 1.03)):
        points = curve[curve["trained_on"] == group].drop(columns="trained_on").astype(float)
        votes = points["votes"] * nudge
        axes.plot(votes, points[metric], "o-", color=colour, label=fitted(group))
        axes.vlines(votes, points["low"], points["high"], color=colour, alpha=0.45)
    axes.axhline(_chance(record), color=MUTED, linestyle="--", linewidth=1, label="chance")
    axes.set_xscale("log")
    sizes = sorted(set(curve["votes"]))
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    axes.set_xlabel("Votes a clip in training")
    axes.set_ylabel(f"{METRIC_TITLES[metric]}\non {fitted(first, lines=1)} labels")
    legend_above(figure)
    return figure


def legend_above(figure: Figure, *, columns: int = 3) -> None:
    figure.legend(
        loc="outside upper center", ncols=columns, frameon=False, fontsize=9, columnspacing=1.2
    )


def _one_panel(record: Record, rows: pd.DataFrame, colours: list[str]) -> Figure:
    figure, axes = new_axes(height=0.9 + 0.38 * len(rows))
    _intervals(axes, record, rows, colours)
    _score_axis(axes, record, rows)
    return figure


def _intervals(axes: Axes, record: Record, rows: pd.DataFrame, colours: list[str]) -> None:
    """Rows beyond the `colours` are yardsticks. No skill is the dashed line, not a row."""
    rows = rows[rows["model"] != "no skill"]
    values, low, high = (
        rows[key].astype(float) for key in (record["data"]["metric"], "low", "high")
    )
    places, colours = range(len(rows)), [*colours, *[MUTED] * len(rows)][: len(rows)]
    axes.axvline(_chance(record), color=MUTED, linestyle="--", linewidth=1)
    axes.hlines(places, low, high, color=colours, linewidth=2)
    axes.scatter(values, places, color=colours, zorder=3)
    for place, value in zip(places, values, strict=True):
        text = "–" if pd.isna(value) else f"{value:z.2f}"
        axes.text(1.02, place, text, transform=axes.get_yaxis_transform(), va="center", color=INK)
    axes.set_yticks(places, [fitted(name, width=18) for name in rows["model"]])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="x", color=GRID)


def _score_axis(axes: Axes, record: Record, rows: pd.DataFrame) -> None:
    lowest = rows["low"][rows["model"] != "no skill"].astype(float).min()
    axes.set_xlim(min(_chance(record), lowest) - 0.05, 1.02)
    axes.set_xlabel(f"{METRIC_TITLES[record['data']['metric']]}\n95% intervals; dashed: chance")


def _chance(record: Record) -> float:
    classes = record["data"]["classes"]
    return 1 / len(classes) if classes else 0
