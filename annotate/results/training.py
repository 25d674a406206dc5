"""Experiments on a study's descriptors and votes, run by a job and kept as records."""

import io
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.db import transaction

from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate.jobs.erasures import erasing_again
from annotate.jobs.models import Job
from annotate.jobs.queue import enqueue
from annotate.listening.table import revision_of
from annotate.results import measuring, records
from annotate.results.models import Run
from annotate.results.usual_descriptors import usual_descriptors
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Question
from annotate.studies.questions import KINDS
from annotate.studies.storage import folder_of, store

if TYPE_CHECKING:
    import pandas as pd

    from annotate.results.evidence import Evidence

EXPERIMENTS = {
    "compare": "Compare two groups' models",
    "evaluate": "Cross-validate classifiers",
    "explain": "Rank the descriptors",
    "train": "Train a model for the advisor",
    "search": "Search the tuning settings",
}
_NO_RECORD = "This run cannot be repeated: it never began, or a rater has since withdrawn."


def can_learn_from(question: Question) -> bool:
    kind = KINDS[question.kind]
    return question.kind != "abx" and bool(kind.level or kind.compares)


def compares_by_itself(question: Question) -> bool:
    """Not in MUSHRA, whose clips are versions of one performance and have the same pitch."""
    return can_learn_from(question) and question.kind != "mushra"


@transaction.atomic
def start(
    question: Question,
    experiment: str,
    *,
    groups: Sequence[str] = (),
    recipe: Mapping[str, Any] | None = None,
    **more: Any,
) -> Run:
    """Queue an experiment. With no groups, a comparison is of the experts with all the others."""
    from analysis.learning.recipe import Recipe

    if experiment not in EXPERIMENTS:
        raise EarpanelError(f"There is no experiment “{experiment}”: {', '.join(EXPERIMENTS)}.")
    if not can_learn_from(question):
        raise EarpanelError(f"The answers to “{question.name}” give clips no label to learn.")
    checked = Recipe.from_dict(recipe or {}).to_dict()
    run = question.runs.create(experiment=experiment, groups=list(groups), recipe=checked, **more)
    run.job = enqueue("train", run.pk)
    run.save(update_fields=["job"])
    return run


def retrain(run: Run) -> Run:
    """The same experiment on the votes as they now are."""
    return start(run.question, run.experiment, groups=run.groups, recipe=run.recipe, view=run.view)


def repeat(run: Run) -> Run:
    """The same experiment on the votes and descriptors in its record."""
    if not run.inputs:
        raise EarpanelError(_NO_RECORD)
    kept = {name: getattr(run, name) for name in ("groups", "recipe", "view", "inputs", "revision")}
    return start(run.question, run.experiment, repeats=run, **kept)


def compare_if_first(evidence: "Evidence") -> None:
    """The first comparison needs no click, and is tried again as votes arrive until it works."""
    question, view = evidence.question, str(evidence.viewpoint)
    with suppress(EarpanelError):
        if compares_by_itself(question) and evidence.sides:
            with transaction.atomic():
                runs = question.runs.filter(experiment="compare", view=view)
                failed = runs.filter(automatic=True, job__state=Job.State.FAILED)
                failed.exclude(revision=revision_of(question.study)).delete()
                if not runs.exists():
                    start(question, "compare", view=view, automatic=True)


def carry_out(run_id: int, progress: Progress = unwatched) -> None:
    if run := Run.objects.select_related("question__study").filter(pk=run_id).first():
        with erasing_again(run.question.study_id):
            try:
                _perform(run, progress)
            finally:
                if not Run.objects.filter(pk=run_id).exists():
                    records.delete(run)  # it was deleted meanwhile, before it had these files


def _perform(run: Run, progress: Progress) -> None:
    from analysis import runs
    from analysis.plots.models import draw, figure_titles
    from analysis.plots.style import render

    if not run.inputs and run.repeats_id:
        raise EarpanelError(_NO_RECORD)
    if not run.inputs:
        _take_record(run, progress)
    result = runs.perform(records.read_record(run.inputs), progress)
    run.result, run.figures = _kept(run, json.dumps(result).encode()), []
    for name, title in figure_titles(result).items():
        stored = _kept(run, render(draw(result, name), "svg"), ".svg")
        run.figures.append({"name": name, "title": title, "stored": stored})
    Run.objects.filter(pk=run.pk).update(
        result=run.result, headline=result["headline"], figures=run.figures
    )


def _take_record(run: Run, progress: Progress) -> None:
    from analysis import runs
    from analysis.learning.recipe import Recipe
    from annotate.results.evidence import Evidence

    study, this_run = run.question.study, Run.objects.filter(pk=run.pk)
    measuring.measure_study(study.pk, progress)
    this_run.update(revision=revision_of(study))
    evidence = Evidence(run.question, Viewpoint.parse(run.view))
    groups = run.groups
    if run.experiment == "compare" and not groups:
        if evidence.sides is None:
            raise EarpanelError("A comparison needs votes from two groups.")
        groups = list(evidence.sides)
    elif not groups and evidence.sides:
        groups = [evidence.sides[1]]
    heard: dict[str, Any] = (
        {"contours": measuring.contours(study)}
        if run.experiment == "search"
        else {"descriptors": measuring.descriptor_table(study)}
    )
    recipe = Recipe.from_dict(run.recipe)
    if not recipe.descriptors and run.experiment not in ("explain", "search"):
        usual = usual_descriptors(run.question.name, heard["descriptors"])
        recipe = replace(recipe, descriptors=usual)
    clips = _clip_details(run.question)
    if study.compared_by == "mushra" and not recipe.group_by and "performer" not in clips:
        # An item's versions are one performance, so a fold that split them would leak.
        clips["item"] = clips.index.map(dict(study.clips.values_list("name", "item")))
        recipe = replace(recipe, group_by="item")
    record = runs.record(
        run.experiment, evidence.votes, groups=groups, clips=clips, recipe=recipe, **heard
    )
    run.inputs = _kept(run, json.dumps(record).encode())
    this_run.update(inputs=run.inputs, groups=groups)


def _clip_details(question: Question) -> "pd.DataFrame":
    import pandas as pd

    rows = question.study.clips.values_list("name", "performer", "score_name", "metadata")
    details = {
        name: dict(sorted(metadata.items())) | {"performer": performer, "score": score}
        for name, performer, score, metadata in sorted(rows)
    }
    table = pd.DataFrame.from_dict(details, orient="index").fillna("").rename_axis("clip")
    return table.loc[:, (table != "").any()]


def _kept(run: Run, content: bytes, suffix: str = ".json") -> str:
    """Files are named by their content, so two runs with one `result` gave the same numbers."""
    return store(io.BytesIO(content), folder=folder_of(run.question.study_id), suffix=suffix)
