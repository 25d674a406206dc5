import numpy as np
import pytest

from analysis.audio.decoding import Recording
from analysis.audio.take import Take
from analysis.descriptors.description import describe_take
from tests.analysis.audio.made import noise, tone

NUMBERS = np.arange(1, 13)


def timbre(samples):
    return describe_take(Take(Recording(samples, 16_000)), sets=["timbre"]).values


@pytest.mark.parametrize("decibels", [10, 20])
def test_harmonicity_is_the_ratio_of_tone_to_noise(decibels):
    sound, hiss = tone(220).samples, noise().samples
    found = timbre(sound + hiss * sound.std() / hiss.std() / 10 ** (decibels / 20))
    assert found["harmonicity"] == pytest.approx(decibels, abs=1)


@pytest.mark.parametrize("power", [1, 2])
def test_the_spectrum_of_known_harmonics(power):
    levels = 1.0 / NUMBERS**power
    found = timbre(tone(312.5, harmonics=levels).samples)
    assert found["spectral_slope"] == pytest.approx(-6.02 * power, abs=0.1)
    centroid = np.average(312.5 * NUMBERS, weights=levels)
    assert found["spectral_centroid"] == pytest.approx(centroid, rel=0.1)
    ring = 10 * np.log10(np.sum(levels[6:] ** 2) / np.sum(levels[:6] ** 2))
    assert found["ring"] == pytest.approx(ring, abs=0.1)


def test_two_colours_differ_between_notes_and_not_within():
    bright, dull = (tone(hz, harmonics=1.0 / NUMBERS**p) for hz, p in [(250, 1), (312.5, 2)])
    found = timbre(np.hstack([bright.samples, dull.samples]))
    assert found["spectral_slope_between_notes"] == pytest.approx(6.02 / np.sqrt(2), abs=0.1)
    assert found["spectral_slope_within_notes"] < 0.1
