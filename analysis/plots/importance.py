"""Figures of which descriptors matter, drawn from a report's stored form."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.plots.scores import Record, legend_above, table_of
from analysis.plots.style import ACCENT, CONTRAST, GRID, MUTED, fitted, new_axes

SHOWN = 12


def ranking_figure(record: Record) -> Figure:
    rows = record["ranking"][:SHOWN]
    figure, axes = _bars([row["descriptor"] for row in rows])
    if record["data"]["classes"]:
        axes.barh(range(len(rows)), [row["information_gain"] for row in rows], color=ACCENT)
        axes.set_xlim(left=0)
        axes.set_xlabel("Information gain, bits")
        return figure
    colours = [ACCENT if row["significant"] else MUTED for row in rows]
    axes.barh(range(len(rows)), [row["spearman"] or 0 for row in rows], color=colours)
    axes.set(xlim=(-1, 1), xlabel="Spearman correlation\ngrey: not significant")
    return figure


def reliance_figure(record: Record) -> Figure:
    rows, classes = record["reliance"][:SHOWN], record["data"]["classes"]
    many = len(classes) > 2
    figure, axes = _bars([row["descriptor"] + f" → {row['towards']}" * many for row in rows])
    for side, (group, colour) in enumerate(
        zip(record["data"]["groups"], (ACCENT, CONTRAST), strict=True)
    ):
        effects = [row["effects"][side] for row in rows]
        places = np.arange(len(rows)) + 0.38 * (side - 0.5)
        axes.barh(places, effects, 0.36, color=colour, label=f"{fitted(group, lines=1)} model")
    towards = f"P({'class' if many else fitted(classes[0], lines=1)})" if classes else "score"
    axes.set_xlabel(f"Change in {towards}\nfor 1 SD more")
    legend_above(figure)
    return figure


def forward_selection_figure(record: Record) -> Figure:
    steps = table_of(record, "forward_selection")
    figure, axes = new_axes(height=3.6)
    for column, label, colour, line in (
        ("nested_r_squared", "R² on unheard clips", ACCENT, "-"),
        ("adjusted_r_squared", "adjusted R² on the clips that chose", CONTRAST, "-"),
        ("shuffled_r_squared", "the same with shuffled labels", MUTED, "--"),
    ):
        axes.plot(steps["step"], steps[column], line, marker=".", color=colour, label=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="Descriptors chosen", ylabel="R²")
    axes.grid(axis="y", color=GRID)
    legend_above(figure, columns=1)
    return figure


def _bars(names: list[str]) -> tuple[Figure, Axes]:
    figure, axes = new_axes(height=1.1 + 0.32 * len(names))
    labels = [fitted(name.replace("_", " "), width=20) for name in names]
    axes.set_yticks(range(len(names)), labels, fontsize=9, linespacing=0.95)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.grid(axis="x", color=GRID)
    return figure, axes
