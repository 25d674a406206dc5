import numpy as np
import pytest

from analysis.audio.contour import Contour, to_hz
from analysis.audio.take import Take
from analysis.descriptors.description import describe_take
from analysis.descriptors.passages import judge
from tests.analysis.audio.made import TUNE, contour_of, score_of, sung

ONE_FLAT = np.subtract(TUNE, 0.45 * (np.arange(12) == 5))


def intonation(source, score=None):
    return describe_take(Take(source, score=score), sets=["intonation"]).values


def test_a_voice_30_cents_sharp_throughout_is_in_tune_and_reports_that_tuning():
    take = Take(sung(np.add(TUNE, 0.3)))
    found = describe_take(take).values
    assert max(found[name] for name in ("note_error", "scale_error", "interval_error")) < 8
    assert (found["off_share"], judge(take).passages()) == (0, [])
    assert [found["reference_hz"], found["tuning_hz"]] == pytest.approx([447.7] * 2, abs=1)


@pytest.mark.parametrize("score", [None, score_of(TUNE)])
def test_one_flat_note_in_a_voice_is_found_at_its_time(score):
    (passage,) = judge(Take(sung(ONE_FLAT - 2.8), score=score)).passages()
    assert (passage.start, passage.end) == pytest.approx((2.25, 2.65), abs=0.1)
    assert (passage.direction, passage.cents) == ("flat", pytest.approx(-45, abs=10))


def test_one_flat_note_gives_exact_errors():
    found = intonation(contour_of(ONE_FLAT, gap=0.1), score_of(TUNE))
    expected = {"note_error": 45 / 12, "interval_error": 90 / 11}
    expected |= {"worst_passage_error": 45, "worst_passage_time": 2.5, "drift": 0}
    expected |= {f"score_{name}": value for name, value in expected.items()}
    expected |= {"scale_error": 45 / 12, "off_share": 1 / 12, "score_note_error_max": 45}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.01)


def test_a_wrong_semitone_is_on_the_grid_but_not_in_the_scale_or_score():
    found = intonation(contour_of([*TUNE[:5], 68, *TUNE[6:]], gap=0.1), score_of(TUNE))
    assert found["note_error"] == pytest.approx(0, abs=0.01)
    assert [found["scale_error"], found["score_wrong_share"]] == pytest.approx([100 / 12, 1 / 12])


def test_sinking_past_a_quarter_tone_is_drift():
    sinking = np.array(TUNE * 3) + np.linspace(0, -1.2, 36)
    found = intonation(contour_of(sinking, gap=0.1), score_of(TUNE * 3))
    assert [found["drift_signed"], found["score_drift"]] == pytest.approx([-120, 120], abs=1)
    assert found["local_focus"] > 0.9 > 0.3 > found["grid_focus"]


@pytest.mark.parametrize(("hz", "cents"), [(4.5, 30), (6, 60), (7.5, 100)])
def test_vibrato_is_measured_and_is_no_wobble(hz, cents):
    swing = cents / 100 * np.sin(2 * np.pi * hz * np.arange(300) / 100)
    found = intonation(Contour(to_hz(64 + swing)))
    assert [found["vibrato_rate"], found["vibrato_extent"]] == pytest.approx([hz, cents], rel=0.03)
    assert found["vibrato_share"] > 0.9
    assert found["note_wobble"] < 5


def test_a_sagging_note_slides():
    found = intonation(Contour(to_hz(np.linspace(64, 63.7, 150))))
    assert [found["note_slide"], found["note_wobble"]] == pytest.approx([20, 7.5], abs=0.5)


def test_rhythm_and_completeness_against_the_score():
    found = intonation(contour_of(TUNE[:9], [0.4] * 4 + [0.8] + [0.4] * 4), score_of(TUNE))
    assert found["score_rhythm_error"] == pytest.approx(1 / 8, abs=0.02)
    assert found["score_completeness"] == 9 / 12
