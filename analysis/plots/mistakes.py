"""Figures of where a model goes wrong, drawn from an evaluation's stored form."""

import numpy as np
from matplotlib.figure import Figure

from analysis.learning.hard_clips import CONTESTED_SHARE
from analysis.plots.scores import Record
from analysis.plots.style import ACCENT, INK, MUTED, SHADES, fitted, new_axes

_LINES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))


def confusion_figure(record: Record) -> Figure:
    """Of the first learner, shaded by each cell's share of its row."""
    counts, classes = np.array(record["results"][0]["confusion"]), record["data"]["classes"]
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure, axes = new_axes(height=3.6)
    axes.pcolormesh(shares, cmap=SHADES, vmin=0, vmax=1, edgecolors="white")
    for (row, column), count in np.ndenumerate(counts):
        axes.text(
            column + 0.5,
            row + 0.5,
            f"{count:.1f}".removesuffix(".0"),
            ha="center",
            va="center",
            fontsize=min(13, 70 / len(classes)),
            color="white" if shares[row, column] > 0.65 else INK,
        )
    middles, names = np.arange(len(classes)) + 0.5, [fitted(name, width=10) for name in classes]
    axes.set_xticks(middles, names, rotation=90 if len(classes) > 4 else 0)
    axes.set_yticks(middles, names)
    axes.invert_yaxis()
    axes.set(
        xlabel="Predicted", ylabel=f"Label from {fitted(record['data']['groups'][0], lines=1)}"
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


def roc_figure(record: Record) -> Figure:
    """Of the first learner."""
    result = record["results"][0]
    figure, axes = new_axes(height=4)
    axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=1)
    for number, curve in enumerate(result["roc"]):
        axes.plot(
            [0, *curve["false_positive_rate"]],
            [0, *curve["true_positive_rate"]],
            linestyle=_LINES[number // 4],
            label=f"“{fitted(curve['label'], lines=1)}”",
        )
    axes.set(xlabel="False positive rate", ylabel="True positive rate", aspect="equal")
    title = f"{result['classifier']}, area {result['roc_auc']:.2f}"
    axes.legend(title=title, loc="lower right", frameon=False, ncols=1 + len(result["roc"]) // 8)
    return figure


def hard_clips_figure(record: Record) -> Figure:
    """A dot for the clips at each pair of errors, as large as they are many."""
    pairs = [[clip["rater_error"], clip["model_error"]] for clip in record["hard_clips"]]
    places, counts = np.unique(np.round(pairs, 2), axis=0, return_counts=True)
    figure, axes = new_axes(height=3.6)
    sizes = 24 * counts / max(1, counts.max() / 25)
    raters, models = places.T
    axes.scatter(raters, models, s=sizes, color=ACCENT, alpha=0.6, linewidths=0, clip_on=False)
    if record["data"]["classes"]:
        axes.axvline(CONTESTED_SHARE, color=MUTED, linestyle="--", linewidth=1)
        axes.axhline(0.5, color=MUTED, linestyle="--", linewidth=1)
        axes.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05))
        axes.set(xlabel="Share of raters against the label", ylabel="Share of models against it")
    else:
        axes.set(xlabel="Raters' mean distance from the label", ylabel="Models' mean distance")
    return figure


def predictions_figure(record: Record) -> Figure:
    """Each clip's score on a scale against what the first learner said without having heard it."""
    labels, said = np.array([[p["label"], p["prediction"]] for p in record["predictions"]]).T
    figure, axes = new_axes(height=4)
    span = [labels.min(), labels.max()]
    axes.plot(span, span, color=MUTED, linestyle="--", linewidth=1)
    axes.scatter(labels, said, s=18, color=ACCENT, alpha=0.5, linewidths=0)
    group = fitted(record["data"]["groups"][0], lines=1)
    axes.set(xlabel=f"Score from {group}", ylabel="Predicted, unheard")
    return figure
