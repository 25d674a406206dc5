"""The six measures of a histogram of lengths that `performance` and `score` both use."""

import numpy as np

from analysis.audio.contour import Floats
from analysis.descriptors.measurement import Measurement, Missing, skewness_and_kurtosis

_CREST_REACH = 5
_ROLL_OFF = 0.85


def histogram_shape(seconds: Floats, bins: int) -> list[Measurement]:
    """Crest, bin resolution, skewness, kurtosis, roll-off and power ratio."""
    if len(seconds) < 2:
        return [Missing("it has too few notes for a histogram of their lengths")] * 6
    # In whole milliseconds, so that equal lengths are equal and the edges of bins are exact.
    above_least = np.rint(1000 * (seconds - seconds.min())).astype(int)
    span = int(above_least.max())
    if not span:
        equal = Missing("its notes are all equally long, so their histogram has no shape")
        return [equal, 0.0, equal, equal, equal, equal]
    counts = np.bincount(np.minimum(above_least * bins // span, bins - 1))
    heights = counts / counts.sum()
    top = int(heights.argmax())
    before, after = np.append(0, heights[:-1]), np.append(heights[1:], 0)
    is_maximum = (heights > before) & (heights >= after)
    flat = Missing("the histogram of its notes' lengths is flat")
    return [
        heights[top] / heights[max(0, top - _CREST_REACH) : top + _CREST_REACH + 1].sum(),
        span / 1000 / bins,
        *(skewness_and_kurtosis(heights) if np.ptp(counts) else (flat, flat)),
        float(np.searchsorted(np.cumsum(heights), _ROLL_OFF - 1e-9) + 1),
        np.sum(heights[is_maximum] ** 2) / np.sum(heights**2),
    ]
