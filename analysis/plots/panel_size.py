"""Agreement with the experts against the size of a panel, beside one expert's."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.plots.style import ACCENT, CONTRAST, GRID, fitted, new_axes
from analysis.votes.panel_size import PanelCurve


def panel_figure(result: PanelCurve) -> Figure:
    """The bands are 95% intervals."""
    figure, axes = new_axes(height=3.5)
    curve, expert = result.curve, result.expert
    size, ends = curve["size"], (curve["agreement_low"], curve["agreement_high"])
    if len(curve) > 1:
        axes.fill_between(size, *ends, color=ACCENT, alpha=0.16, linewidth=0)
    else:
        axes.vlines(size, *ends, color=ACCENT)
    crowd = f"Panels of “{fitted(result.crowd, width=28, lines=1)}”"
    axes.plot(size, curve["agreement"], "o-", color=ACCENT, markersize=4, label=crowd)
    if expert.value is not None:
        against = (
            "the other experts" if result.benchmark == "other experts" else "their own repeats"
        )
        axes.axhline(expert.value, color=CONTRAST, ls="--", label=f"One expert, with {against}")
    if expert.low is not None and expert.high is not None:
        axes.axhspan(expert.low, expert.high, color=CONTRAST, alpha=0.1, linewidth=0)
    axes.set(xlim=(0.5, len(curve) + 0.5), xlabel="Raters in the panel (bands: 95% intervals)")
    axes.set_ylabel(f"{result.measure.capitalize()} with the experts")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if result.measure == "agreement":
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    axes.grid(axis="y", color=GRID)
    figure.legend(loc="outside upper center", frameon=False, fontsize=9)
    return figure
