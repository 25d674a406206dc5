"""A take's pitch against its grid of semitones, drawn from the advisor's stored form."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.audio.contour import note_name
from analysis.descriptors.passages import OFF_CENTS
from analysis.plots.style import ACCENT, CONTRAST, GRID, INK, new_figure, style_axes

ROW_SECONDS = 8  # more than this in one row and notes cannot be told apart on a phone
MOST_ROWS = 6


def advice_figure(advice: dict[str, Any]) -> Figure:
    """Bars are where the notes should be; passages that are off are shaded. A long take runs on
    over several rows."""
    take = advice["drawing"]
    midi = np.array(take["contour"]["midi"], dtype=float) - (take["tuning_cents"] or 0) / 100
    times = np.arange(len(midi)) * take["contour"]["step"]
    sung = times[np.isfinite(midi)]
    start, end = (sung[0] - 0.1, sung[-1] + 0.1) if len(sung) else (0, 1)
    rows = min(MOST_ROWS, math.ceil((end - start) / ROW_SECONDS))
    edges = np.linspace(start, end, rows + 1)
    figure = new_figure(width=4.8, height=1.1 + 2 * rows)
    for row, axes in enumerate(figure.subplots(rows, squeeze=False)[:, 0]):
        shown = (times >= edges[row]) & (times <= edges[row + 1])
        style_axes(axes).plot(
            times[shown], midi[shown], color=INK, linewidth=0.9, zorder=3, label="sung"
        )
        axes.set_xlim(edges[row], edges[row + 1])
        _draw_grid(axes, midi[shown], _draw_targets(axes, advice, edges[row], edges[row + 1]))
    axes.set_xlabel("Seconds")
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=3, frameon=False)
    return figure


def _draw_targets(axes: Axes, advice: dict[str, Any], start: float, end: float) -> list[float]:
    """Gives the pitches of those that it drew."""
    pitches = []
    for note in advice["drawing"]["notes"]:
        is_judged = advice["tuning_hz"] and note["target"]
        if is_judged and note["offset"] > start and note["onset"] < end:
            target = note["target"] - advice["tuning_cents"] / 100
            band = (target - OFF_CENTS / 100, 2 * OFF_CENTS / 100)
            length = note["offset"] - note["onset"]
            axes.broken_barh(
                [(note["onset"], length)],
                band,
                color=ACCENT,
                alpha=0.4,
                linewidth=0,
                label="target",
            )
            pitches.append(target)
    for passage in advice["passages"]:
        if passage["end"] > start and passage["start"] < end:
            axes.axvspan(
                passage["start"],
                passage["end"],
                color=CONTRAST,
                alpha=0.16,
                linewidth=0,
                label="off",
            )
    return pitches


def _draw_grid(axes: Axes, pitches: np.ndarray, targets: list[float]) -> None:
    """The range ignores stray frames, such as a tracker's slip of an octave."""
    pitches = pitches[np.isfinite(pitches)]
    span = [*np.percentile(pitches, [2, 98]), *targets] if len(pitches) else [60, 69]
    low, high = round(min(span)) - 1, round(max(span)) + 1
    semitones = np.arange(low, high + 1)
    named = semitones[:: math.ceil(len(semitones) / 10)]
    axes.set_yticks(named, [note_name(int(midi)) for midi in named], fontsize=9)
    axes.hlines(semitones, *axes.get_xlim(), color=GRID, linewidth=0.8, zorder=0)
    axes.set_ylim(low - 0.4, high + 0.4)
