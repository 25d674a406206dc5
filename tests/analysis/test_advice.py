import json

import numpy as np
import pandas as pd
import pytest

from analysis.advice import CANNOT_TELL, advise
from analysis.audio.contour import Contour
from analysis.audio.decoding import Recording
from analysis.audio.score import Score
from analysis.audio.take import Take
from analysis.audio.voice import RATE, SungNote, Voice, sing
from analysis.descriptors.description import describe_take
from analysis.descriptors.tuning import TuningSettings
from analysis.errors import EarpanelError
from analysis.experiments import predict, train
from analysis.learning.recipe import Recipe
from analysis.plots.advice import advice_figure
from analysis.plots.style import render
from analysis.votes.selection import select_votes
from tests.analysis.audio.made import contour_of
from tests.simulated_study import study
from tests.sung_contours import NOTE_SECONDS, TUNE, choir, sung

SCORE = Score.from_notes([(n, 1, float(midi)) for n, midi in enumerate(TUNE)], name="tune")
ASTRAY = [0, 45, -30, 20, -45, 35, -15, 50, -40, 10]
CONTOURS, VOTES = choir()


def model_of(*, labels=VOTES["label"], score=None, bps=10, descriptors=()):
    settings = TuningSettings(bps=bps)
    rows = {
        clip: describe_take(Take(contour, score=score), settings=settings).values
        for clip, contour in CONTOURS.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index")
    votes = select_votes(VOTES.assign(label=labels))
    return train(table, votes, recipe=Recipe(repeats=1, descriptors=descriptors))[0], table


@pytest.fixture(scope="module")
def model():
    return model_of()[0]


def test_the_verdict_follows_the_tuning_of_a_new_take(model):
    good, bad = (advise(Take(sung(cents, seed=99)), model) for cents in (0, ASTRAY))
    assert (good.verdict, bad.verdict) == ("good", "bad")
    assert min(good.probability, bad.probability) > 0.7
    assert "on clips that it had not heard" in good.sentences[1]


def test_a_take_in_tune_with_another_reference_is_in_tune(model):
    advice = advise(Take(sung(23.4)), model)
    assert (advice.verdict, advice.passages) == ("good", [])
    assert advice.tuning_hz == pytest.approx(446, abs=0.5)


def test_a_monotone_is_not_called_good(model):
    monotone = contour_of([60] * len(TUNE), gap=0.1)
    assert "stays on one pitch" in advise(Take(monotone), model).reason
    assert advise(Take(monotone, score=SCORE)).mean_error_cents > 100


def test_a_flat_note_in_a_recording_is_found_where_it_was_sung():
    notes = [SungNote(midi - 0.38 * (n == 4), NOTE_SECONDS) for n, midi in enumerate(TUNE)]
    advice = advise(Take(Recording(sing(notes, Voice(), seed=0)[None], RATE)))
    [passage] = advice.passages
    assert (passage["start"], passage["end"]) == pytest.approx((2.25, 2.75), abs=0.1)
    assert (passage["direction"], passage["cents"]) == ("flat", pytest.approx(-38, abs=8))
    assert (advice.verdict, advice.probability) == (None, None)


def test_only_a_score_shows_a_wrong_note_that_is_in_tune():
    contour = sung(200 * (np.arange(10) == 5))
    assert advise(Take(contour)).passages == []
    [passage] = advise(Take(contour, score=SCORE)).passages
    assert passage["cents"] == pytest.approx(200, abs=5)


def test_a_take_that_stops_early_is_told_so():
    advice = advise(Take(sung(tune=TUNE[:6]), score=SCORE))
    assert advice.sentences[-1] == "Only 6 of the score's 10 notes were heard."


@pytest.mark.parametrize(
    "contour", [Contour(np.zeros(300)), sung(tune=TUNE[:3]), sung(tune=[60] * 9)]
)
def test_too_little_singing_cannot_be_judged(model, contour):
    advice = advise(Take(contour), model)
    assert (advice.verdict, advice.probability, advice.passages) == (CANNOT_TELL, None, [])
    assert "too little singing" in advice.reason
    assert render(advice_figure(advice.to_dict()), "svg")


def test_a_model_of_scored_takes_needs_the_score():
    scored, _ = model_of(score=SCORE)
    assert advise(Take(sung(ASTRAY), score=SCORE), scored).verdict == "bad"
    without = advise(Take(sung(ASTRAY)), scored)
    assert (without.verdict, without.reason[-15:]) == (CANNOT_TELL, "it has no score")
    assert without.passages


def test_a_take_is_measured_as_the_models_clips_were():
    model, table = model_of(bps=7, descriptors=["tuning"])
    advice = advise(Take(CONTOURS["take01"]), model)
    assert advice.probability == pytest.approx(predict(model, table)["probability"][1])


def test_a_model_of_a_scale_gives_a_value():
    model, _ = model_of(labels=[5, 1, 4, 2] * 4)
    good, bad = (advise(Take(sung(cents)), model) for cents in (0, ASTRAY))
    assert 5 >= good.value > 3.5 > 2.5 > bad.value >= 1


def test_a_model_with_no_skill_says_so():
    model, _ = model_of(labels=["good", "good", "bad", "bad"] * 4)
    assert "do not rely on it" in advise(Take(sung()), model).sentences[1]


def test_a_model_of_the_users_own_columns_cannot_advise():
    foreign, _ = train(*study(), recipe=Recipe(repeats=1))
    with pytest.raises(EarpanelError, match="cannot measure"):
        advise(Take(sung()), foreign)


def test_the_figure_is_drawn_from_the_stored_advice():
    stored = json.loads(json.dumps(advise(Take(sung(ASTRAY))).to_dict(), allow_nan=False))
    [axes] = advice_figure(stored).axes
    assert len(axes.patches) == len(stored["passages"]) > 0
