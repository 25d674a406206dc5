import io
from collections import Counter

import numpy as np
import pyloudnorm
import pytest
import soundfile
from scipy import stats

from analysis.audio.decoding import Recording, decode
from analysis.audio.playable import TARGET_LUFS, playable_copy
from analysis.errors import EarpanelError
from analysis.trials import headphones
from analysis.trials.anchors import anchor
from analysis.trials.volume import volume_sound


def samples_of(content):
    return soundfile.read(io.BytesIO(content))[0]


def spectra_of(seed):
    """Bursts × hertz × ears."""
    samples = samples_of(headphones.sound(seed))
    return np.fft.rfft([samples[start : start + 44_100] for start in (0, 66_150, 132_300)], axis=1)


@pytest.mark.parametrize("rate", [16_000, 44_100, 96_000])
@pytest.mark.parametrize(("name", "cutoff"), [("anchor35", 3500), ("anchor70", 7000)])
def test_an_anchor_keeps_the_low_band_whole_and_in_place(rate, name, cutoff):
    click = np.zeros((2, rate), np.float32)
    click[:, rate // 2] = 1
    heard = anchor(Recording(click, rate), name)
    gain = 20 * np.log10(np.abs(np.fft.rfft(heard.samples[1])) + 1e-12)
    assert heard.samples.shape == click.shape
    assert heard.samples[0].argmax() == rate // 2
    assert np.abs(gain[: cutoff + 1]).max() < 0.1
    assert gain[cutoff * 8 // 7 :].max() < -50


def test_an_anchor_can_be_made_playable():
    noise = np.random.default_rng(0).normal(0, 0.1, (1, 44_100)).astype(np.float32)
    copy = playable_copy(anchor(Recording(noise, 44_100), "anchor35"), lossless=True)
    assert (copy.duration, round(copy.loudness)) == (1, TARGET_LUFS)


def test_a_recording_with_no_high_band_has_no_anchor():
    with pytest.raises(EarpanelError, match="phone: sampled at 8 kHz"):
        anchor(Recording(np.zeros((1, 8000), np.float32), 8000, "phone"), "anchor70")


def test_the_ears_differ_only_in_the_targets_band():
    for seed in range(6):
        spectra = spectra_of(seed)
        opposed = np.abs(np.angle(spectra[..., 0] / spectra[..., 1])) > np.pi / 2
        bursts, hertz = np.nonzero(opposed)
        assert set(bursts) == {headphones.target(seed) - 1}
        assert np.isin(np.arange(564, 637), hertz).mean() > 0.95
        assert np.mean((hertz >= 564) & (hertz <= 636)) > 0.9


def test_one_ear_alone_or_the_size_tells_nothing_but_a_mono_mix_has_a_notch():
    seeds = range(45)
    spectra = np.array([spectra_of(seed) for seed in seeds])
    hiding = np.array([headphones.target(seed) for seed in seeds])[:, None] == [1, 2, 3]
    for band in (slice(564, 637), slice(559, 570), slice(631, 642), slice(None)):
        power = (np.abs(spectra[:, :, band]) ** 2).mean(axis=2)
        assert stats.ttest_ind(power[hiding], power[~hiding]).pvalue.min() > 0.005
    assert len({len(headphones.sound(seed)) for seed in range(6)}) == 1

    mixed = (np.abs(spectra.sum(axis=3)[:, :, 570:630]) ** 2).mean(axis=2)
    assert mixed[hiding].max() < mixed[~hiding].min() / 20


def test_targets_are_even_and_sounds_are_seeded():
    assert min(Counter(headphones.target(f"key/{n}") for n in range(900)).values()) > 260
    assert headphones.sound("a") == headphones.sound("a") != headphones.sound("b")


def test_the_example_hides_its_tone_where_it_says():
    left, right = samples_of(headphones.example()).T
    assert set(np.flatnonzero(left != right) // 66_150) == {headphones.EXAMPLE_TARGET - 1}


def test_the_check_and_the_volume_sound_are_as_loud_as_the_clips():
    meter, calm = pyloudnorm.Meter(44_100), decode(io.BytesIO(volume_sound().content)).samples.T
    burst = samples_of(headphones.sound(0))[:44_100]
    assert meter.integrated_loudness(burst) == pytest.approx(TARGET_LUFS, abs=0.5)
    assert meter.integrated_loudness(calm) == pytest.approx(TARGET_LUFS, abs=0.5)
    assert np.abs(calm[[0, -1]]).max() < 0.002
