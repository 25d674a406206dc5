"""Each rater's agreement with the others and strictness, the least agreeing first."""

import numpy as np
from matplotlib.figure import Figure

from analysis.plots.style import ACCENT, CONTRAST, GRID, MUTED, new_figure, short_name, style_axes
from analysis.votes.raters import RaterReport

_MOST_SHOWN = 30


def raters_figure(result: RaterReport) -> Figure:
    """Of many raters, the flagged ones and then the least agreeing. Flagged raters are orange."""
    everyone = result.raters.assign(unflagged=result.raters["flags"] == "")
    table = everyone.sort_values(["unflagged", "agreement"]).head(_MOST_SHOWN)
    table = table.sort_values("agreement")
    titles = {"agreement": f"{result.measure.capitalize()} with\nthe others"} | {
        name: f"{name.capitalize()}, beside\nthe others"
        for name in ("strictness", "leaning")
        if table[name].notna().any()
    }
    figure = new_figure(width=4.8, height=1.2 + 0.19 * len(table))
    rows, colours = np.arange(len(table)), np.where(table["unflagged"], ACCENT, CONTRAST).tolist()
    panels = figure.subplots(1, len(titles), sharey=True, squeeze=False)[0]
    for axes, (name, title) in zip(map(style_axes, panels), titles.items(), strict=True):
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.hlines(rows, table[f"{name}_low"], table[f"{name}_high"], colors=colours, lw=1.2)
        axes.scatter(table[name], rows, c=colours, s=14, zorder=3)
        axes.set_xlabel(title, fontsize=9)
        axes.grid(axis="y", color=GRID, linewidth=0.5)
        axes.spines["left"].set_visible(False)
        axes.tick_params(labelsize=9)
        axes.tick_params(axis="y", length=0)
    names = [
        short_name(rater) + (flags and f" ({flags.partition(',')[0]})")
        for rater, flags in zip(table["rater"], table["flags"], strict=True)
    ]
    panels[0].set_yticks(rows, names)
    panels[0].set(ylim=(len(table) - 0.4, -0.6), xlim=(max(panels[0].get_xlim()[0], -1.05), 1.05))
    if len(table) < len(everyone):
        title = f"{len(table)} of {len(everyone):,} raters: the flagged and the least agreeing"
        figure.suptitle(title, fontsize=9, color=MUTED)
    return figure
