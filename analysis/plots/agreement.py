"""Agreement coefficients with their intervals, and the kappa of each pair of raters."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from analysis.errors import EarpanelError
from analysis.plots.style import ACCENT, CONTRAST, GRID, INK, MUTED, new_axes, short_name
from analysis.votes.agreement import Agreement
from analysis.votes.registry import COEFFICIENTS

_LOOKS = [(INK, "o"), (ACCENT, "s"), (CONTRAST, "D"), (MUTED, "^"), (ACCENT, "x"), (CONTRAST, "+")]
_LEFT_TO_TABLES = ("icc_1_1", "icc_3_1", "icc_1_k", "icc_3_k")
_DIVERGING = LinearSegmentedColormap.from_list("kappa", [CONTRAST, "#f4faf9", ACCENT])
_MOST_WRITTEN = 10


def agreement_figure(result: Agreement) -> Figure:
    """All raters and, unless there are too many, each group of several."""
    groups = [(name, panel) for name, panel in result.groups.items() if panel.raters > 1]
    panels = [("all raters", result), *(groups if len(groups) < len(_LOOKS) else [])]
    names = [name for name in result.applicable if name not in _LEFT_TO_TABLES]
    legend_rows = (len(panels) + 1) // 2 if panels[1:] else 0
    height = 0.8 + len(names) * (0.2 + 0.12 * len(panels)) + 0.22 * legend_rows
    figure, axes = new_axes(height=height)
    least, marks = 0.0, []
    for index, ((_, panel), (colour, marker)) in enumerate(zip(panels, _LOOKS, strict=False)):
        estimates = [panel.coefficients[name] for name in names]
        value, low, high = np.array([(e.value, e.low, e.high) for e in estimates], dtype=float).T
        rows = np.arange(len(names)) + (index - (len(panels) - 1) / 2) * 0.7 / len(panels)
        axes.hlines(rows, low, high, color=colour, linewidth=1.4)
        marks += axes.plot(value, rows, marker, color=colour, markersize=4.5)
        least = np.nanmin([least, *value, *low])
    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_yticks(range(len(names)), [COEFFICIENTS[name][0] for name in names])
    axes.set(xlim=(max(least, -1) - 0.04, 1.04), ylim=(len(names) - 0.5, -0.5))
    axes.set_xlabel("Value, with its 95% interval")
    axes.grid(axis="x", color=GRID)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    if legend_rows:
        titles = [short_name(name, width=22) for name, _ in panels]
        figure.legend(marks, titles, loc="outside upper center", ncols=2, frameon=False, fontsize=9)
    return figure


def pairs_figure(result: Agreement) -> Figure:
    """A grid of raters by raters. A pair that shares too few clips stays white."""
    pairs = result.pairs
    if pairs.empty:
        raise EarpanelError("No two raters share two clips, so there are no pairs to draw.")
    kappa = "weighted_kappa" if "weighted_kappa" in pairs else "cohen_kappa"
    raters = list(dict.fromkeys([*pairs["rater"], *pairs["other"]]))
    one, other = ([raters.index(name) for name in pairs[side]] for side in ("rater", "other"))
    grid = np.full((len(raters),) * 2, np.nan)
    grid[one, other] = grid[other, one] = pairs[kappa]
    figure, axes = new_axes(height=3.9)
    mesh = axes.pcolormesh(grid, cmap=_DIVERGING, vmin=-1, vmax=1, ec="white", lw=5 / len(raters))
    axes.set(aspect="equal", ylim=(len(raters), 0))
    axes.spines[:].set_visible(False)
    names = [short_name(name, width=12) for name in raters]
    axes.set_xticks(np.arange(len(raters)) + 0.5, names, rotation=90)
    axes.set_yticks(np.arange(len(raters)) + 0.5, names)
    axes.tick_params(length=0, labelsize=min(10, 170 / len(raters)))
    figure.colorbar(mesh, shrink=0.7, label=COEFFICIENTS[kappa][0], ticks=[-1, -0.5, 0, 0.5, 1])
    for (row, column), value in np.ndenumerate(grid if len(raters) <= _MOST_WRITTEN else []):
        if np.isfinite(value):
            colour, size = "white" if abs(value) > 0.72 else INK, min(12, 60 / len(raters))
            position = column + 0.5, row + 0.5
            axes.text(*position, f"{value:z.2f}", ha="center", va="center", c=colour, size=size)
    return figure
