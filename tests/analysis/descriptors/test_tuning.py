import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.audio.contour import Contour, to_hz
from analysis.descriptors.measurement import Missing
from analysis.descriptors.tuning import (
    Histogram,
    TuningSettings,
    thesis_settings,
    tuning,
    tuning_names,
    tuning_under,
)
from analysis.errors import EarpanelError
from tests.analysis.audio.made import TUNE

RAW = TuningSettings(smoothing=False)


def frames(counts):
    """A contour with so many frames at each number of cents from A 440."""
    return Contour(to_hz(69 + np.repeat(list(counts), list(counts.values())) / 100))


def wavering(shift=0.0, spread=0.1):
    midi = np.repeat(TUNE, 200) + np.random.default_rng(0).normal(0, spread, 2400).round(3)
    return Contour(to_hz(midi + shift))


def test_a_melody_30_cents_sharp_is_in_tune_and_reports_that_tuning():
    plain, sharp = tuning(wavering()), tuning(wavering(0.3))
    assert (plain.pop("tuning_hz"), sharp.pop("tuning_hz")) == pytest.approx(
        (440, 447.69), abs=0.01
    )
    assert sharp == pytest.approx(plain)
    assert sharp["peak_deviation"] == 0
    assert sharp["semitone_std"] == pytest.approx(10, abs=0.5)


@given(st.integers(-24, 24), st.integers(2, 25))
def test_transposing_by_semitones_changes_nothing(shift, bps):
    settings = TuningSettings(bps)
    moved, unmoved = (tuning(wavering(by, 0.3), settings) for by in (shift, 0))
    assert moved == pytest.approx(unmoved)


def test_a_histogram_worked_by_hand():
    contour = frames({0: 30, 10: 6, 20: 3, 30: 2, 40: 4, 50: 5, 60: 6, 70: 7, 80: 10, 200: 27})
    found = tuning(contour, RAW)
    assert found["tuning_hz"] == 440
    outline = [found[f"outline_{number}"] for number in range(1, 11)]
    assert outline == pytest.approx(np.array([5, 6, 7, 10, 0, 57, 6, 3, 2, 4]) / 100)
    assert found["peak_deviation"] == found["maxima_deviation"] == pytest.approx(20 * 10 / 67)
    assert found["pit_deviation"] == pytest.approx(20)  # the other pit has nothing to its left
    tallest_two = TuningSettings(smoothing=False, deviation_peaks=2)
    assert tuning(contour, tallest_two)["peak_deviation"] == 0


def test_a_plateau_is_one_peak_and_a_close_peak_is_none():
    histogram = Histogram(frames({0: 9, 10: 9, 20: 9, 60: 5, 120: 4}), smoothing=False)
    assert histogram.cents[histogram.peaks].tolist() == [10, 120]


def test_the_grid_follows_as_many_peaks_as_it_is_told_to():
    contour = frames({0: 10, 230: 8, 430: 8})
    assert Histogram(contour).grid().cents == 30
    assert Histogram(contour).grid(1).cents == 0


@pytest.mark.parametrize("weights", [True, False])
def test_moments_agree_with_scipy(weights):
    semitones = [np.repeat([-10, 0, 20], [5, 40, 9]), np.repeat([170, 200, 210], [2, 20, 3])]
    contour = Contour(to_hz(69 + np.concatenate(semitones) / 100))
    found = tuning(contour, TuningSettings(smoothing=False, weights=weights))
    oracles = {"std": np.std, "skewness": stats.skew, "kurtosis": lambda x: stats.kurtosis(x) + 3}
    for name, oracle in oracles.items():
        expected = np.average([*map(oracle, semitones)], weights=[54, 25] if weights else None)
        assert found[f"semitone_{name}"] == pytest.approx(expected)


def test_what_is_undefined_is_missing():
    found = tuning(frames({0: 50}))
    missing = {name for name, value in found.items() if isinstance(value, Missing)}
    assert missing == {"semitone_skewness", "semitone_kurtosis", "pit_deviation"}


def test_many_settings_at_once_equal_each_alone():
    contour, settings = wavering(0.2, 0.3), thesis_settings()[::397]
    for setting, row in zip(settings, tuning_under(contour, settings), strict=True):
        alone, together = tuning(contour, setting), dict(zip(tuning_names(10), row, strict=True))
        assert all(together[name] == alone[name] for name in tuning_names(setting.bps))


@pytest.mark.parametrize("values", [{"bps": 1}, {"bps": 101}, {"grid_peaks": 0}])
def test_settings_out_of_range_are_refused(values):
    with pytest.raises(EarpanelError, match="give"):
        TuningSettings(**values)
