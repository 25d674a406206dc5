"""A contingency table as a grid, shaded by its counts."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from analysis.plots.style import INK, SHADES, fitted, new_axes
from analysis.votes.crosstab import Contingency

_MOST_WRITTEN = 15


def contingency_figure(result: Contingency) -> Figure:
    table, size = result.table, len(result.labels)
    figure, axes = new_axes(width=4.2, height=3.9)
    axes.pcolormesh(
        table, cmap=SHADES, vmin=0, vmax=table.max(), edgecolors="white", linewidth=6 / size
    )
    axes.set(aspect="equal", xlim=(0, size), ylim=(size, 0))
    axes.spines[:].set_visible(False)
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0, labelsize=11 if size <= 5 else min(9, 150 / size))

    upright = max(map(len, result.labels)) * size > 30 and size > 3
    width = 14 if upright else max(30 // size, 4)
    across = [fitted(label, width=width, lines=1 if upright else 2) for label in result.labels]
    down = [fitted(label, width=14, lines=2 if size <= 6 else 1) for label in result.labels]
    axes.set_xticks(np.arange(size) + 0.5, across, rotation=90 * upright)
    axes.set_yticks(np.arange(size) + 0.5, down)
    axes.set_xlabel(fitted(result.columns, width=30), fontweight="bold", fontsize=11)
    axes.set_ylabel(fitted(result.rows, width=30), fontweight="bold", fontsize=11)

    for index in range(size):
        outline = Rectangle((index + 0.02, index + 0.02), 0.96, 0.96, fill=False, linewidth=0.8)
        axes.add_patch(outline).set_edgecolor(INK)
    if size > _MOST_WRITTEN:
        return figure
    font = min(16, 250 / size / max(len(str(table.max())), 2))
    for (row, column), count in np.ndenumerate(table):
        if count or size <= 5:
            share = f"\n{count / result.clips:.0%}" if size <= 3 else ""
            colour = "white" if count > 0.72 * table.max() else INK
            position = column + 0.5, row + 0.5
            axes.text(*position, f"{count}{share}", ha="center", va="center", c=colour, size=font)
    return figure
