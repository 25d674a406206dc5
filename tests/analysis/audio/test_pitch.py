import numpy as np
import pytest

from analysis.audio import take
from analysis.audio.abridging import abridge
from analysis.audio.contour import to_hz, to_midi
from analysis.audio.contour_files import contour_bytes, contour_from_bytes
from analysis.audio.decoding import Recording
from analysis.audio.pitch_settings import PitchSettings
from analysis.audio.playable import playable_copy
from analysis.audio.sonification import sonify
from analysis.audio.take import Take
from analysis.descriptors.description import describe_take
from analysis.errors import EarpanelError
from tests.analysis.audio.made import TUNE, contour_of, noise, sung, tone


@pytest.mark.parametrize("midi", [36.23, 45.23, 57.23, 69.23, 81.23, 91.23])
def test_a_tone_23_cents_sharp_is_found_to_a_cent(midi):
    found = Take(tone(to_hz(midi))).contour.midi[10:-10]
    assert found == pytest.approx(np.full(80, midi), abs=0.01)


@pytest.mark.parametrize("midi", [50.4, 64.4, 70.4, 76.4, 88.4, 95.4])
def test_so_is_a_whistle(midi):
    found = Take(tone(to_hz(midi), 0.5, harmonics=[1])).contour.midi[10:-10]
    assert found == pytest.approx(np.full(30, midi), abs=0.01)


def test_pyin_is_refined_as_well():
    settings = PitchSettings("pyin", 150, 400)
    found = Take(tone(to_hz(57.23), 0.5), pitch=settings).contour.midi[10:-10]
    assert found == pytest.approx(np.full(30, 57.23), abs=0.01)


def test_a_glide_is_followed_without_lag():
    truth = np.linspace(55, 67, 16_000)
    found = Take(tone(to_hz(truth))).contour.midi
    assert found[10:-10] == pytest.approx(truth[::160][10:-10], abs=0.03)


@pytest.mark.parametrize("harmonics", [(1, 0.05), (1, 0.7, 0.5, 0.4)])
def test_abridging_keeps_every_step_of_a_low_slurred_line_at_its_time(harmonics):
    steps = [43, 44, 43, 45, 46.3]
    made = tone(to_hz(np.repeat(steps, 12_800)), 4, harmonics)
    assert len(abridge(made.samples[0]).signal) < 0.5 * made.samples.size
    found = Take(made).contour.midi.reshape(5, 80)[:, 5:-5]
    assert np.abs(found - np.array(steps)[:, None]).max() < 0.03


def test_a_weak_fundamental_sets_the_octave():
    found = Take(tone(110, harmonics=(0.05, 1, 0.6, 0.5, 0.4, 0.3))).contour
    assert np.median(found.hz) == pytest.approx(110, abs=0.1)


def test_silence_and_noise_have_no_pitch():
    assert not Take(tone(220, harmonics=[0])).contour.voiced.any()
    assert not Take(noise()).contour.has_enough_pitch


def test_neither_gain_nor_sample_rate_changes_the_contour():
    quiet = Recording(tone(200, rate=44_100).samples / 100, 44_100)
    assert Take(quiet).contour.hz[5:-5] == pytest.approx(Take(tone(200)).contour.hz[5:-5], abs=0.02)


@pytest.mark.parametrize(("hz", "gain"), [(50, 0.03), (120, 0.003), (233, 0.02)])
def test_a_hum_in_the_pauses_is_not_sung(hz, gain):
    voice = sung([55, 57, None, 59, 62, None, None])
    hum = gain * tone(hz, voice.duration, rate=voice.rate).samples / 0.5
    found = Take(Recording(voice.samples + hum, voice.rate))
    assert [note.midi for note in found.notes] == pytest.approx([55, 57, 59, 62], abs=0.15)
    assert np.nanmin(found.contour.midi) > 53


def test_neither_a_soft_note_nor_a_swell_is_taken_for_a_hum():
    loud, soft = tone(to_hz(np.repeat([57, 59], 8000))).samples, tone(100).samples / 30
    found = Take(Recording(np.hstack([loud, soft, loud]), 16_000)).contour
    assert found.hz[110:190] == pytest.approx(np.full(80, 100), abs=0.1)
    swell = tone(220, 2).samples * np.repeat(np.float32([1, 0.1, 0.1, 1]), 8000)
    assert Take(Recording(swell, 16_000)).contour.voiced[10:-10].all()


def test_a_knock_does_not_drown_a_faint_voice():
    voice = sung(TUNE[:4])
    faint = voice.samples / 1000
    faint[0, 100] = 1
    notes = Take(Recording(faint, voice.rate)).notes
    assert [note.midi for note in notes] == pytest.approx(TUNE[:4], abs=0.15)


def test_a_pitch_outside_the_range_is_left_out():
    both = Recording(np.hstack([tone(150, 0.5).samples, tone(830, 0.5).samples]), 16_000)
    for low, high, hz in [(80, 250, 150), (700, 1200, 830)]:
        found = Take(both, pitch=PitchSettings(min_hz=low, max_hz=high)).contour
        assert np.percentile(found.hz[found.voiced], [10, 90]) == pytest.approx([hz] * 2, rel=0.01)


def test_stricter_voicing_keeps_fewer_frames():
    made = Recording(
        tone(220).samples * np.linspace(1, 0, 16_000, dtype="f") + noise().samples, 16_000
    )
    loose, strict = (Take(made, pitch=PitchSettings(voicing=v)).contour for v in (0.2, 0.95))
    assert loose.voiced.sum() > strict.voiced.sum()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"method": "crepe"}, "choose from swift-f0, pyin"),
        ({"min_hz": 500, "max_hz": 100}, "must rise"),
        ({"voicing": 1.5}, "between 0 and 1"),
        ({"min_hz": "low"}, "give a number"),
        ({"floor": 80}, "no pitch setting 'floor'"),
    ],
)
def test_bad_settings_say_what_is_allowed(values, cause):
    with pytest.raises(EarpanelError, match=cause):
        PitchSettings.from_dict(values)


def test_a_stored_contour_gives_the_same_descriptors_without_tracking(monkeypatch):
    first = Take(sung(TUNE[:5]), start=0.2)
    stored = contour_from_bytes(contour_bytes(first.contour))
    monkeypatch.delattr(take, "track_pitch")
    assert describe_take(Take(first.source, start=0.2, tracked=stored)) == describe_take(first)


def test_a_sonified_contour_is_heard_as_itself():
    made = contour_of([57, 60.3, 64], gap=0.15)
    sound = sonify(made)
    assert [note.midi for note in Take(sound).notes] == pytest.approx([57, 60.3, 64], abs=0.01)
    assert not sound.excerpt(0.37, 0.48).samples.any()
    assert playable_copy(Take(made, start=0.5).sound()).duration == pytest.approx(1)


def test_the_check_by_ear_has_the_recording_left_and_its_pitch_right():
    check = Take(tone(200, harmonics=(1, 1, 1))).sound(with_contour=True)
    left, right = (np.abs(np.fft.rfft(channel)) for channel in check.samples)
    assert to_midi(right.argmax()) == pytest.approx(to_midi(200), abs=0.01)
    assert left[600] / left[200] > 0.9 > 0.5 > right[600] / right[200]
