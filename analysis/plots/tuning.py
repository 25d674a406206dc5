"""The figures behind the `tuning` descriptors: a take's pitch histogram, and its outline."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from analysis.audio.contour import Contour, note_name
from analysis.descriptors.tuning import DEFAULT_TUNING, Histogram, TuningSettings
from analysis.plots.style import ACCENT, CONTRAST, INK, MUTED, new_axes

_STRAY_PERCENT = 0.5  # of frames at each end, such as a tracker's slips, which set no range
_MOST_NAMES = 9


def histogram_figure(contour: Contour, settings: TuningSettings = DEFAULT_TUNING) -> Figure:
    """Time at each pitch, with the peaks, and the edges of the semitones that fit them best."""
    figure, axes = new_axes(width=4.8, height=3)
    if not contour.has_enough_pitch:
        return _without_pitch(figure, axes)
    histogram = Histogram(contour, settings.bps, smoothing=settings.smoothing)
    grid = histogram.grid(settings.grid_peaks)
    pitch, seconds = 69 + (histogram.cents - grid.cents) / 100, histogram.heights * contour.step
    span = np.percentile(histogram.frames, [_STRAY_PERCENT, 100 - _STRAY_PERCENT])
    low, high = np.rint(69 + (span - grid.cents) / 100).astype(int) + np.array([-1, 1])
    half = 0.5 / settings.bps
    axes.stairs(seconds, [*(pitch - half), pitch[-1] + half], fill=True, color=ACCENT)
    peaks, top = histogram.peaks[: settings.grid_peaks], 1.08 * seconds.max()
    axes.plot(pitch[peaks], seconds[peaks], "o", color=CONTRAST, markersize=3.5, label="peaks")
    edges = np.arange(low, high) + 0.5
    label = f"semitones at A = {grid.hz:.1f} Hz"
    axes.vlines(edges, 0, top, colors=MUTED, linestyles="--", label=label, linewidth=0.6, zorder=0)
    named = range(low, high + 1, math.ceil((high + 1 - low) / _MOST_NAMES))
    axes.set_xticks(named, [note_name(midi) for midi in named])
    axes.set(xlim=(low - 0.5, high + 0.5), ylim=(0, top), xlabel="Pitch", ylabel="Seconds")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def outline_figure(contour: Contour, settings: TuningSettings = DEFAULT_TUNING) -> Figure:
    """The histogram folded into one semitone: a hill if the take is in tune, flat if it is not."""
    figure, axes = new_axes(height=3)
    if not contour.has_enough_pitch:
        return _without_pitch(figure, axes)
    bps = settings.bps
    grid = Histogram(contour, bps, smoothing=settings.smoothing).grid(settings.grid_peaks)
    cents = (np.arange(bps) - bps // 2) * 100 / bps
    axes.bar(cents, grid.values(settings)[:bps], width=88 / bps, color=ACCENT)
    axes.axhline(1 / bps, color=INK, linewidth=0.9, linestyle="--", label="if pitch were random")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.set(xlabel="Cents from the nearest semitone", ylabel="Share of the time")
    figure.legend(loc="outside upper center", frameon=False)
    return figure


def _without_pitch(figure: Figure, axes: Axes) -> Figure:
    axes.set_axis_off()
    axes.text(0.5, 0.5, "There is too little pitch to draw.", ha="center", color=MUTED)
    return figure
