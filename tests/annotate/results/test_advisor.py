import io
from pathlib import Path

import numpy as np
import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.audio.sonification import sonify
from annotate.results import training
from annotate.results.advisor import advisor_of
from tests.choir_study import work
from tests.sung_contours import NOTE_SECONDS, sung


def take(cents=0, seconds=None):
    sound, content = sonify(sung(cents)), io.BytesIO()
    soundfile.write(
        content, sound.samples[0, : seconds and seconds * sound.rate], sound.rate, format="WAV"
    )
    return SimpleUploadedFile("take.wav", content.getvalue())


@pytest.fixture
def ask(choir, client):
    return lambda **sent: client.post(f"/api/v1/advisor/{advisor_of(choir).token}/", sent)


def set_up(owner, study, **form):
    assert owner.post(f"/studies/{study.slug}/runs/advisor/", form).status_code == 302


def test_it_is_closed_to_all_but_the_team_until_it_is_opened(choir, owner, client, ask):
    page = advisor_of(choir).get_absolute_url()
    assert [client.get(page).status_code, ask(take=take()).status_code] == [404, 404]
    assert owner.get(page).status_code == 200
    set_up(owner, choir, open="on")
    assert client.get(page).status_code == 200


def test_without_a_model_it_measures_and_keeps_nothing(choir, owner, ask, settings):
    set_up(owner, choir, open="on")
    before = set(Path(settings.MEDIA_ROOT).rglob("*"))
    advice = ask(take=take(np.where(np.arange(10) == 4, -45, 0))).json()
    assert advice["verdict"] is None
    [passage] = advice["passages"]
    assert (passage["start"], passage["direction"]) == (
        pytest.approx(4 * NOTE_SECONDS, abs=0.1),
        "flat",
    )
    assert set(Path(settings.MEDIA_ROOT).rglob("*")) == before
    assert ask(take=take(seconds=1)).json()["verdict"] == "cannot tell"
    refusal = ask(take=SimpleUploadedFile("notes.txt", b"la la la"))
    assert (refusal.status_code, refusal.json()["detail"][:28]) == (
        400,
        "notes.txt: this is not audio",
    )


@pytest.mark.usefixtures("no_figures")
def test_the_chosen_model_gives_the_verdict_and_cannot_be_deleted(choir, owner, ask):
    run = training.start(choir.questions.get(), "train", recipe={"repeats": 1})
    work("train")
    set_up(owner, choir, open="on", run=run.pk)
    wild = 55 * np.random.default_rng(1).permutation(np.linspace(-1, 1, 10))
    assert [ask(take=take(cents)).json()["verdict"] for cents in (0, wild)] == ["good", "bad"]
    assert "The advisor uses" in owner.post(f"{run.get_absolute_url()}delete/").text
    page = owner.get(advisor_of(choir).get_absolute_url())
    assert "answer to “In &lt;i&gt;tune&lt;/i&gt;?”" in page.text
