"""Morelli's descriptors: how well a take's pitch histogram fits a grid of semitones.

Pitch is in cents from 440 Hz. Bin `b` is centred on `b * 100 / bps` cents, and a grid is named by
its offset: the bin, from 0 to `bps - 1`, at the centre of a semitone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from analysis.audio.contour import Contour, Floats, Integers, fold
from analysis.descriptors.measurement import Measurements, Missing, skewness_and_kurtosis
from analysis.errors import EarpanelError

_CAPS = ("grid_peaks", "deviation_peaks", "deviation_pits")
_UNDEFINED = {
    "semitone_std": "no semitone holds two frames",
    "semitone_skewness": "the pitch varies within no semitone",
    "semitone_kurtosis": "the pitch varies within no semitone",
    "peak_deviation": "the histogram has no peak",
    "maxima_deviation": "the histogram has no peak",
    "pit_deviation": "the histogram has no pit, or only empty ones, between its peaks",
}


@dataclass(frozen=True)
class TuningSettings:
    """The thesis's six parameters, at its optimum. A cap of None means all peaks or pits."""

    bps: int = 10
    smoothing: bool = True
    grid_peaks: int | None = None
    deviation_peaks: int | None = None
    deviation_pits: int | None = None
    weights: bool = True

    def __post_init__(self) -> None:
        if not 2 <= self.bps <= 100:
            raise EarpanelError(f"bps is {self.bps}; give 2 to 100 bins a semitone.")
        for name in _CAPS:
            if (cap := getattr(self, name)) is not None and cap < 1:
                raise EarpanelError(f"{name} is {cap}; give 1 or more, or leave it out for all.")


DEFAULT_TUNING = TuningSettings()


def thesis_settings() -> list[TuningSettings]:
    """The 5,488 settings that the thesis searched."""
    caps, switch = (5, 10, 15, 20, 25, 30, None), (True, False)
    return [TuningSettings(*row) for row in product(range(7, 11), switch, caps, caps, caps, switch)]


def tuning_names(bps: int) -> list[str]:
    return [*(f"outline_{number}" for number in range(1, bps + 1)), *_UNDEFINED]


class Histogram:
    """A contour's pitch histogram. `peaks` and `pits` index `heights`, most marked first."""

    def __init__(self, contour: Contour, bps: int = 10, *, smoothing: bool = True) -> None:
        self.bps = bps
        # Rounded so that a frame on the edge of a bin stays on one side of it when transposed.
        self.frames = np.round(100 * (contour.midi[contour.voiced] - 69), 2)
        bins = np.floor(self.frames * bps / 100 + 0.5).astype(int)
        self.bins = np.arange(bins.min() - bps, bins.max() + bps + 1)
        counts = np.bincount(bins - self.bins[0], minlength=len(self.bins))
        width = max(1, bps // 3) if smoothing else 1
        self.heights = np.convolve(counts, np.ones(width, int), "same") / width
        self.peaks = _tallest_apart(self.heights, _local_maxima(self.heights), bps)
        minima = _local_maxima(-self.heights)
        between = minima[(minima > self.peaks.min()) & (minima < self.peaks.max())]
        self.pits = _tallest_apart(-self.heights, between, bps)
        self._grids: dict[int, Grid] = {}
        self._best: dict[int | None, Grid] = {}

    @property
    def cents(self) -> Floats:
        """The centre of each bin."""
        return self.bins * 100 / self.bps

    def grid(self, peaks: int | None = None) -> "Grid":
        """The grid nearest to the tallest `peaks`; of equals, the fullest at its centres."""
        if peaks not in self._best:
            offsets, used = np.arange(self.bps), self.peaks[:peaks]
            distance = np.abs(fold(self.bins[used] - offsets[:, None], self.bps))
            cost = np.round(distance @ self.heights[used], 6)
            fullness = np.round(np.bincount(self.bins % self.bps, self.heights), 6)
            offset = int(np.lexsort((-fullness, cost))[0])
            self._best[peaks] = self._grids.setdefault(offset, Grid(self, offset))
        return self._best[peaks]


class Grid:
    """One grid on one histogram, with what every setting that leads to it shares."""

    def __init__(self, histogram: Histogram, offset: int) -> None:
        self.histogram = histogram
        bps = histogram.bps
        self.cents = float(fold(offset, bps)) * 100 / bps
        self._semitone, self._place = np.divmod(histogram.bins - offset + bps // 2, bps)
        self._distance = np.abs(self._place - bps // 2) * 100 / bps

    @property
    def hz(self) -> float:
        """The tuning frequency."""
        return 440 * 2 ** (self.cents / 1200)

    def values(self, settings: TuningSettings) -> list[float]:
        """In the order of `tuning_names`, with NaN for what is undefined."""
        peaks, pits = self._peak_deviations, self._pit_deviations
        return [
            *self._outline,
            *self._moments[settings.weights],
            peaks[: settings.deviation_peaks][-1],
            self._maxima_deviation,
            pits[: settings.deviation_pits][-1] if pits else np.nan,
        ]

    @cached_property
    def _outline(self) -> list[float]:
        folded = np.bincount(self._place, self.histogram.heights)
        return (folded / folded.sum()).tolist()

    @cached_property
    def _moments(self) -> dict[bool, list[float]]:
        """Their means over semitones, with and without weights."""
        frames = np.sort(self.histogram.frames)
        semitones = np.floor((frames - self.cents) / 100 + 0.5)
        groups = np.split(frames, np.flatnonzero(np.diff(semitones)) + 1)
        moments = np.array([_moments(group) for group in groups])
        counts = np.array([len(group) for group in groups])[:, None]
        defined = ~np.isnan(moments)
        with np.errstate(invalid="ignore"):
            return {
                weighted: (np.nansum(moments * weights, axis=0) / weights.sum(axis=0)).tolist()
                for weighted, weights in ((True, counts * defined), (False, defined))
            }

    @cached_property
    def _peak_deviations(self) -> list[float]:
        peaks = self.histogram.peaks
        return _running_mean(self._distance[peaks], self.histogram.heights[peaks])

    @cached_property
    def _pit_deviations(self) -> list[float]:
        pits = self.histogram.pits
        return _running_mean(50 - self._distance[pits], self.histogram.heights[pits - 1])

    @cached_property
    def _maxima_deviation(self) -> float:
        heights = self.histogram.heights
        order = np.lexsort((self._distance, -heights, self._semitone))
        tallest = order[np.unique(self._semitone[order], return_index=True)[1]]
        return float(np.average(self._distance[tallest], weights=heights[tallest]))


def tuning(contour: Contour, settings: TuningSettings = DEFAULT_TUNING) -> Measurements:
    """The `bps + 6` descriptors and `tuning_hz`, of a contour that has some pitch."""
    grid = Histogram(contour, settings.bps, smoothing=settings.smoothing).grid(settings.grid_peaks)
    values = zip(tuning_names(settings.bps), grid.values(settings), strict=True)
    return {
        **{name: Missing(_UNDEFINED[name]) if np.isnan(value) else value for name, value in values},
        "tuning_hz": grid.hz,
    }


def tuning_under(contour: Contour, settings: Sequence[TuningSettings]) -> Floats:
    """A row for each setting and the columns `tuning_names` of the largest `bps`; NaN is missing.

    Settings share their histograms and grids, so thousands cost little more than a few.
    """
    widest = max(setting.bps for setting in settings)
    if not contour.has_enough_pitch:
        return np.full((len(settings), len(tuning_names(widest))), np.nan)
    histograms = {
        (bps, smoothing): Histogram(contour, bps, smoothing=smoothing)
        for bps, smoothing in {(setting.bps, setting.smoothing) for setting in settings}
    }
    rows = []
    for setting in settings:
        row = histograms[setting.bps, setting.smoothing].grid(setting.grid_peaks).values(setting)
        row[setting.bps : setting.bps] = [np.nan] * (widest - setting.bps)
        rows.append(row)
    return np.array(rows)


def _local_maxima(heights: Floats) -> Integers:
    """A plateau counts once, at its middle."""
    steps = np.flatnonzero(np.diff(heights))
    rises = heights[steps + 1] > heights[steps]
    tops = np.flatnonzero(rises[:-1] & ~rises[1:])
    return (steps[tops] + 1 + steps[tops + 1]) // 2


def _tallest_apart(heights: Floats, candidates: Integers, bps: int) -> Integers:
    kept: list[int] = []
    for candidate in candidates[np.argsort(-heights[candidates], kind="stable")].tolist():
        if all(abs(candidate - other) > bps / 2 for other in kept):
            kept.append(candidate)
    return np.array(kept, int)


def _moments(cents: Floats) -> tuple[float, float, float]:
    """Of frames in rising order."""
    if cents[0] == cents[-1]:
        return 0 if len(cents) > 1 else np.nan, np.nan, np.nan
    return float(cents.std()), *skewness_and_kurtosis(cents)


def _running_mean(values: Floats, weights: Floats) -> list[float]:
    """The weighted mean of the first one, the first two, and so on."""
    with np.errstate(invalid="ignore"):
        return (np.cumsum(values * weights) / np.cumsum(weights)).tolist()
