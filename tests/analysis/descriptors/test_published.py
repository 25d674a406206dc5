import numpy as np
import pytest
from scipy import stats

from analysis.audio.contour import Contour, to_hz
from analysis.audio.decoding import Recording
from analysis.audio.take import Take
from analysis.descriptors.description import describe_take
from analysis.descriptors.rhythm import histogram_shape
from tests.analysis.audio.made import TUNE, contour_of, score_of, tone


def performance(source):
    return describe_take(Take(source), sets=["performance"]).values


def against_score(contour, written=TUNE):
    return describe_take(Take(contour, score=score_of(written)), sets=["score"]).values


def pick(values, names):
    return [values[name] for name in names.split()]


def test_n1_is_the_share_in_the_fullest_30_cents():
    assert performance(contour_of([60, 62, 64.1, 66.9, 69.4]))["N1"] == pytest.approx(0.8)


def test_pitch_spread_is_per_note_and_vibrato_counts_as_unsteady():
    swing = 0.3 * np.sin(2 * np.pi * np.arange(100) / 17)
    hz = np.concatenate([to_hz(np.full(100, 60)), np.zeros(20), to_hz(64 + swing)])
    found, spread = performance(Contour(hz)), 0.3 / np.sqrt(2)
    expected = [spread / 2, spread / np.sqrt(2), 0, spread]
    assert pick(found, "N2 N3 N4 N5") == pytest.approx(expected, abs=0.005)
    assert pick(found, "N8 N9 N10") == pytest.approx([0, 0.5, 0.5], abs=0.04)


def test_notes_under_a_tenth_of_a_second_are_left_out():
    found = performance(contour_of([60, 64, 67, 72, 60], [0.5, 0.08, 0.5, 1.08, 0.5]))
    assert found["N20"] == pytest.approx((1.08 - 0.5) / 50, abs=0.001)


def test_a_tremolo_shows_in_the_amplitude_descriptors():
    plain = tone(16_000 / 31, 2, harmonics=(1, 0.3))  # whole periods in a hop, so no ripple
    swell = 1 + 0.15 * np.sin(2 * np.pi * 6 * np.arange(32_000) / 16_000, dtype=np.float32)
    found = performance(Recording(plain.samples * swell, 16_000))
    level = plain.samples.std() / plain.samples.max() / 1.15
    assert found["N11"] == pytest.approx(level * 0.15 / np.sqrt(2), rel=0.1)
    assert found["N15"] == pytest.approx(6 * 0.0058, rel=0.2)
    assert performance(plain)["N11"] < found["N11"] / 10


def test_a_histogram_of_lengths_worked_by_hand():
    seconds = np.repeat([0.5, 0.52, 0.6, 1.5], [5, 2, 2, 1])
    heights = np.histogram(seconds + 1e-9 * (seconds < 1), 50, (0.5, 1.5))[0] / 10
    expected = [5 / 9, 0.02, stats.skew(heights), stats.kurtosis(heights) + 3, 6, 30 / 34]
    assert histogram_shape(seconds, 50) == pytest.approx(expected)


def test_a_faithful_take_in_another_key_has_no_faults():
    found = against_score(contour_of(np.add(TUNE, -9.7), gap=0.05))
    assert pick(found, "S1 S2 S5 S6 S10 S14 S15 S22") == pytest.approx([0] * 8, abs=0.001)


def test_a_dropped_note_moves_s22_and_not_s1():
    found = against_score(contour_of(np.delete(TUNE, 5)))
    assert pick(found, "S1 S22") == pytest.approx([0, 1 / 12])


def test_an_inserted_note_moves_s1_and_not_s22():
    found = against_score(contour_of(np.insert(TUNE, 5, 73)))
    assert pick(found, "S1 S22") == pytest.approx([1 / 12, 0])


def test_one_flat_note_shows_in_the_distances():
    found = against_score(contour_of(np.subtract(TUNE, 0.6 * (np.arange(12) == 5)), gap=0.05))
    errors = [0.6] + [0] * 11
    expected = [np.mean(errors), np.std(errors, ddof=1), 0, 0.6, np.mean(errors)]
    assert pick(found, "S2 S3 S4 S5 S14") == pytest.approx(expected, abs=0.001)


def test_a_change_of_tempo_bends_the_path_and_widens_the_histogram():
    found = against_score(contour_of(TUNE, [0.4] * 6 + [0.8] * 6, gap=0.05))
    away = 0.2 * np.minimum(np.arange(13), np.arange(13)[::-1])
    assert pick(found, "S15 S17") == pytest.approx([away.mean(), 0.4 / 100], rel=0.02)
