"""The methods section says what was done, and the page opens with what was found."""

import pytest

from annotate.archive.methods import methods_paragraphs
from annotate.jobs.models import Job
from annotate.listening.revising import revise
from annotate.results.reports import current_report
from annotate.results.viewpoint import Viewpoint
from annotate.studies.definition import definition_of
from tests.choir_study import work

pytestmark = pytest.mark.usefixtures("no_figures")
GROUPS = {name: {"votes_per_clip": 1} for name in ("expert", "volunteer")}


def methods_of(study):
    results = [(current_report(each, Viewpoint()), each.runs.first()) for each in study.asked]
    return " ".join(methods_paragraphs(study, results))


def test_of_scales_with_an_unusable_file_and_a_step_added_midway(make_study, listener, owner):
    scale = {"kind": "scale", "options": [1, 2, 3, 4, 5]}
    questions = [{"name": name, "prompt": f"{name}?", **scale} for name in "ab"]
    study = make_study(questions=questions, groups=GROUPS, more={"quality": {"repeat_every": 3}})
    failed = Job.objects.create(subject=0, state="failed", error="Not audio.")
    study.clips.create(name="broken", intake=failed)
    for shift, group in enumerate(GROUPS, 1):
        rater = listener(study, group)
        while rater.trials:
            rater.answer(dict.fromkeys("ab", int(rater.clips[0][-1]) + shift))
    rater.row.group.raters.update(questionnaire={"age": "30"})

    methods = methods_of(study)
    for words in (
        "The material was 4 clips, lasting 5.0 s each.",
        "The questions “a?” and “b?” were answered on a scale of 5 points, from 1 to 5.",
        "preceded by a questionnaire (for 1 of the 2 raters)",
        "Cohen's kappa, weighted kappa and a sign test.",
    ):
        assert methods.count(words) == 1
    assert "performer" not in methods
    assert "Points off on repeats" in owner.get(f"/studies/{study.slug}/raters/").text


def test_a_procedure_that_changed_after_rating_began_is_owned_up_to(make_study, listener):
    gold = [{"clip": "secret-0", "answers": {"tuning": "bad"}}]
    study = make_study(more={"gold": gold, "stopping": {"adaptive": True}}, votes_per_clip=5)
    revise(study, definition_of(study) | {"instructions": "Listen."})
    listener(study).finish()
    revise(study, definition_of(study) | {"thanks": "Bye."})
    assert "After rating had begun" not in methods_of(study)

    revise(study, definition_of(study) | {"stopping": {"adaptive": False}})
    revise(study, definition_of(study) | {"listening": {"require": 2}})
    listener(study).finish("bad")
    methods = methods_of(study)
    assert "there were changes to how much had to be heard and adaptive stopping;" in methods
    assert "Agreement on each clip's first votes" in methods


def test_of_mushra(make_study, listener, owner):
    versions = {f"aria/{name}": {"item": "aria", "condition": name} for name in ("reference", "x")}
    study = make_study(
        clips=versions,
        questions=[{"name": "q", "prompt": "?", "kind": "mushra"}],
        more={"comparison": {"anchors": False}},
    )
    for reference in (100, 100, 10):
        rater = listener(study)
        rater.answer({"q": [reference if "reference" in clip else 40 for clip in rater.clips]})

    methods = methods_of(study)
    assert "only once each clip had been played for 1 s" in methods
    assert "left out 1 of 3 listeners for putting the hidden reference under 90 on" in methods
    assert "anchor" not in methods
    [finding] = owner.get(f"/studies/{study.slug}/results/").context["finding"]
    assert "“x” has the highest mean, 40.0" in finding


def test_a_model_of_a_scale_learns_means_and_retracked_clips_are_owned_up_to(choir):
    choir.questions.update(kind="scale", options=["1", "2", "3"])
    votes = choir.questions.get().votes
    votes.filter(label="good").update(label="3")
    votes.filter(label="bad").update(label="1")
    choir.clips.filter(name="take00").update(pitch={"min_hz": 80})
    methods_of(choir)
    work("train")
    methods = methods_of(choir)
    assert "was trained on the mean ratings of each" in methods
    assert "except in 1 clip that had other settings" in methods
    assert "majority" not in methods
