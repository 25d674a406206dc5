import io

import numpy as np
import pytest
import soundfile

from analysis.audio.decoding import Recording
from analysis.audio.playable import playable_copy
from analysis.errors import EarpanelError


def tone(level, *, rate=44100, seconds=1.5, channels=(1,)):
    wave = level * np.sin(2 * np.pi * 997 * np.arange(int(rate * seconds)) / rate)
    return Recording(np.outer(channels, wave).astype(np.float32), rate, "tone.wav")


def heard(copy):
    """Decoded by libsndfile, which shares nothing with the encoder."""
    return soundfile.read(io.BytesIO(copy.content))


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize(("level", "rate"), [(0.001, 8000), (0.1, 44100), (0.99, 96000)])
def test_any_level_comes_out_at_the_target(level, rate, lossless):
    samples, _ = heard(playable_copy(tone(level, rate=rate), lossless=lossless))
    # EBU Tech 3341: a 997 Hz sine at -23 dBFS in both channels reads -23 LUFS.
    amplitude_db = 20 * np.log10(np.sqrt(2) * samples[4000:-4000].std(axis=0))
    assert amplitude_db == pytest.approx([-23, -23], abs=0.4)


@pytest.mark.parametrize("lossless", [False, True])
def test_a_quiet_take_with_a_loud_click_stays_under_the_target_and_does_not_clip(lossless):
    recording = tone(0.004)
    recording.samples[0, 20000:20003] = 0.9
    copy = playable_copy(recording, lossless=lossless)
    assert copy.loudness < -30
    assert 0.7 < np.abs(heard(copy)[0]).max() < 0.95


def test_lossless_at_an_untouched_level_gives_the_same_samples():
    steps = np.random.default_rng(0).integers(-32768, 32768, (2, 16000))
    recording = Recording((steps / 32768).astype(np.float32), 16000)
    samples, rate = heard(playable_copy(recording, lossless=True, even_loudness=False))
    assert rate == 16000
    assert np.array_equal(samples.T, recording.samples)


def test_a_full_scale_mp3_at_an_untouched_level_does_not_clip():
    square = Recording(np.sign(tone(1).samples), 44100)
    assert np.abs(heard(playable_copy(square, even_loudness=False))[0]).max() < 1


def test_a_voice_in_one_channel_is_heard_in_both_ears():
    left, right = heard(playable_copy(tone(0.2, channels=(1, 0))))[0].std(axis=0)
    assert right == pytest.approx(left, rel=0.01)


def test_real_stereo_keeps_its_balance():
    left, right = heard(playable_copy(tone(0.2, channels=(1, 0.5))))[0].std(axis=0)
    assert right / left == pytest.approx(0.5, rel=0.03)


def test_silence_is_not_amplified():
    copy = playable_copy(tone(1e-5))
    assert copy.loudness is None
    assert np.abs(heard(copy)[0]).max() < 1e-3


def test_a_clip_shorter_than_a_loudness_block_is_still_levelled():
    assert playable_copy(tone(0.9, seconds=0.2)).loudness == pytest.approx(-23, abs=0.3)


def test_a_few_samples_are_refused_by_name():
    with pytest.raises(EarpanelError, match=r"tone\.wav: it is too short"):
        playable_copy(tone(0.5, seconds=0.01))
