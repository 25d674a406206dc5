import json

import pandas as pd
import pytest
from django.core.files.storage import default_storage

from analysis.learning.model import Model
from annotate.results.models import Run
from annotate.results.records import result_of
from annotate.results.usual_descriptors import usual_descriptors
from tests.choir_study import body, work

pytestmark = pytest.mark.usefixtures("no_figures")


def start(client, study, experiment, **form):
    sent = {"experiment": experiment, "repeats": 2, "folds": 3, **form}
    response = client.post(f"/studies/{study.slug}/runs/", sent)
    assert response.status_code == 302, response.text
    work("train")
    return Run.objects.first()


def again(client, run, **form):
    client.post(f"{run.get_absolute_url()}again/", form)
    work("train")
    return Run.objects.first()


def test_the_first_comparison_needs_no_click(choir, owner):
    address = f"/studies/{choir.slug}/results/"
    assert "training a model on each side" in owner.get(address).text
    work("train")
    page = owner.get(address)
    assert "Trained on expert" in page.text
    assert "Trained on volunteer" in page.text
    assert page.context["models"]["data"]["group_by"] == "performer"
    assert all(score["value"] > 0.8 for score in page.context["models"]["headline"])
    assert Run.objects.count() == 1


def test_a_run_keeps_its_votes_is_marked_by_newer_ones_and_repeats_exactly(choir, owner, listener):
    first = start(owner, choir, "compare")
    assert "votes or clips have changed" not in owner.get(first.get_absolute_url()).text
    work("intake")
    rater = listener(choir)
    rater.finish("bad")
    assert "votes or clips have changed" in owner.get(f"/studies/{choir.slug}/runs/").text

    repeat = again(owner, first, exactly="")
    assert "gave exactly the same result" in owner.get(repeat.get_absolute_url()).text
    retrained = again(owner, first)
    assert [result_of(run)["data"]["clips"] for run in (first, retrained)] == [18, 14]

    owner.post(f"{repeat.get_absolute_url()}delete/")
    assert default_storage.exists(first.result)

    assert rater.client.delete("/api/v1/rater/").status_code == 200
    work("forget")
    assert not default_storage.exists(retrained.inputs)
    assert "cannot be repeated" in owner.get(retrained.get_absolute_url()).text
    assert default_storage.exists(first.inputs)


def test_a_trained_model_downloads_and_can_be_one_side_of_the_table(choir, owner):
    run = start(owner, choir, "train", first="expert")
    model = json.loads(body(owner.get(f"{run.get_absolute_url()}files/model/")))
    assert Model.from_dict(model).group == "expert"
    page = owner.get(f"/studies/{choir.slug}/results/", {"columns": f"model {run.pk}"})
    assert page.context["crossed"]["clips"] == 18
    assert page.context["crossed"]["agreement"] > 0.8
    assert b"\\begin{tabular}" in body(owner.get(f"{run.get_absolute_url()}tables/results.tex"))


def test_the_other_experiments_are_one_click(choir, owner):
    for experiment, form in (("evaluate", {"classifier": "stump"}), ("explain", {})):
        run = start(owner, choir, experiment, descriptors="tuning", **form)
        page = owner.get(run.get_absolute_url())
        assert page.context["models"]["experiment"] == experiment
    assert (
        "tuning · descriptors: tuning · 3 folds" in owner.get(f"/studies/{choir.slug}/runs/").text
    )


def test_rhythm_and_tone_are_not_learnt_from_intonation(choir, owner):
    choir.questions.update(name="tone_quality")
    assert "only in audio" in start(owner, choir, "compare").job.error

    table = pd.DataFrame({"N19": [1, 2], "score_rhythm_error": [1, 2], "ring": [1, 2]})
    assert "score_rhythm_error" in usual_descriptors("rhythmic_accuracy", table)
    assert usual_descriptors("tone_quality", table) == ("timbre",)
    assert usual_descriptors("pitch_and_rhythm", table) == ()
    assert usual_descriptors("semitones", table) == ()
    assert "N19" in usual_descriptors("timing", table.assign(score_rhythm_error=[1, None]))


def test_in_mushra_a_fold_keeps_the_versions_of_an_item_together(
    make_study, listener, owner, monkeypatch
):
    conditions = {"reference": 100, "x": 60, "y": 20}
    clips = {f"{item}/{name}": {} for item in "abcde" for name in conditions}
    questions = [{"name": "q", "prompt": "?", "kind": "mushra"}]
    study = make_study(clips=clips, questions=questions, more={"comparison": {"anchors": False}})
    for rater in listener(study), listener(study):
        while rater.trials:
            rater.answer({"q": [conditions[clip[2:]] for clip in rater.clips]})
    table = pd.DataFrame({"note_error": range(len(clips))}, pd.Index(clips, name="clip"))
    monkeypatch.setattr("annotate.results.measuring.measure_study", lambda *_: None)
    monkeypatch.setattr("annotate.results.measuring.descriptor_table", lambda _: table)
    data = result_of(start(owner, study, "evaluate"))["data"]
    assert (data["group_by"], data["optimistic"]) == ("item", False)


def test_a_run_that_cannot_work_says_why(choir, owner):
    run = start(owner, choir, "compare", descriptors="loudness_of_applause")
    assert "loudness_of_applause" in owner.get(run.get_absolute_url()).text
    assert not run.result
