"""Reading what a finished run has left: its record, its result, its figures and its model."""

import json
from typing import TYPE_CHECKING, Any

from django.core.files.storage import default_storage

from analysis.errors import EarpanelError
from annotate.results.models import Run
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Question

if TYPE_CHECKING:
    import pandas as pd

WITH_PREDICTIONS = ("evaluate", "train")


def read_record(stored: str) -> dict[str, Any]:
    """A run's `inputs` or `result`."""
    with default_storage.open(stored) as file:
        return json.load(file)


def predictions(question: Question, run_id: int) -> "pd.Series":
    """What a run's model said of each clip without having heard it."""
    import pandas as pd

    run = question.runs.exclude(result="").filter(pk=run_id).first()
    said = read_record(run.result).get("predictions") if run else None
    if not said:
        raise EarpanelError(f"There is no run {run_id} that has predictions for this question.")
    return pd.Series({row["clip"]: row["prediction"] for row in said})


def result_of(run: Run) -> dict[str, Any]:
    if not run.result:
        raise EarpanelError(f"Run {run.pk} has no result.")
    return read_record(run.result)


def latest_comparison(question: Question, topic: str = "") -> Run | None:
    """Of the experts with all the others, or of whichever groups were last compared."""
    view = str(Viewpoint(topic=topic))
    return question.runs.filter(experiment="compare", view=view).select_related("job").first()


def run_figure(run: Run, name: str, extension: str) -> bytes:
    stored = next((figure["stored"] for figure in run.figures if figure["name"] == name), None)
    if stored and extension == "svg":
        with default_storage.open(stored) as file:
            return file.read()
    from analysis.plots.models import draw
    from analysis.plots.style import render

    return render(draw(result_of(run), name), extension)


def searched_arff(run: Run, setting: int) -> bytes:
    """The tuning descriptors and labels under one setting of a search, for Weka."""
    from analysis.files.writing import table_bytes
    from analysis.runs import searched_table

    if run.experiment != "search" or not run.inputs:
        raise EarpanelError(f"Run {run.pk} is not a search of the tuning settings.")
    return table_bytes(searched_table(read_record(run.inputs), setting), "arff")


def delete(run: Run) -> None:
    """Its files go too, except those that a repeat of it shares."""
    others = Run.objects.filter(question__study=run.question.study_id).exclude(pk=run.pk)
    files = _files(run).difference(*map(_files, others))
    run.delete()
    for name in files:
        default_storage.delete(name)


def _files(run: Run) -> set[str]:
    return {run.inputs, run.result, *(figure["stored"] for figure in run.figures)} - {""}
