"""The Models tab: starting experiments, and their records side by side."""

import json
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.errors import EarpanelError
from annotate.listening.table import revision_of
from annotate.results import records
from annotate.results.layout import run_laid_out
from annotate.results.models import Run
from annotate.results.training import can_learn_from
from annotate.studies.models import Study
from annotate.teams.models import Role
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import results as actions
from annotate.workspace.downloads import download, figure_format, table_download
from annotate.workspace.focus import focus_of
from annotate.workspace.run_form import RunForm

RUNS_A_PAGE = 25
MOST_ROWS = 30
_EXPLAINED = {
    "compare": "Trains one model on each side's labels, and tests both against both.",
    "evaluate": "Every classifier, or for a scale every regressor, with tests between them, the "
    "confusion matrix, and the clips that they get wrong.",
    "explain": "Which descriptors carry the labels: information gain or correlations, subsets, "
    "and forward selection.",
    "train": "One model of all the clips, to download or to give to the advisor.",
    "search": "Tries 5,488 settings of the pitch histogram, and corrects the winner's score for "
    "having been picked. This takes minutes.",
}


@require_http_methods(["GET", "HEAD", "POST"])
@study_page()
def run_list(request: HttpRequest, study: Study) -> HttpResponse:
    focus = focus_of(request, study)
    form = RunForm(request.POST if request.method == "POST" else None, focus)
    if form.is_valid():
        experiment = request.POST.get("experiment", "")
        settings = form.settings(experiment)
        if experiment == "evaluate" and not settings["recipe"]["classifiers"]:
            settings["recipe"]["classifiers"] = ["all"]
        run = actions.start_run(researcher(request), focus.question, experiment, **settings)
        return redirect("run", study.slug, run.pk)
    runs = Run.objects.filter(question__study=study).select_related("job", "question")
    context = {
        "study": study,
        "focus": focus,
        "form": form,
        "experiments": _EXPLAINED.items() if can_learn_from(focus.question) else [],
        "page": Paginator(runs, RUNS_A_PAGE).get_page(request.GET.get("page")),
        "revision": revision_of(study),
    }
    return render(request, "results/runs.html", context)


def run_of(study: Study, number: int) -> Run:
    runs = Run.objects.select_related("job", "question__study", "repeats")
    return get_object_or_404(runs, question__study=study, pk=number)


def run_shown(study: Study, run: Run, *, most_rows: int) -> dict[str, Any]:
    return run_laid_out(
        run,
        most_rows=most_rows,
        figure_url=lambda name: reverse("run-figure", args=[study.slug, run.pk, name, "svg"]),
    )


@require_safe
@study_page()
def run_page(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    run = run_of(study, number)
    context = {
        "study": study,
        "run": run,
        "models": run.result and run_shown(study, run, most_rows=MOST_ROWS),
        "run_is_stale": run.revision and run.revision != revision_of(study),
    }
    return render(request, "results/run.html", context)


@require_POST
@study_page()
def run_again(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    again = actions.repeat_run if "exactly" in request.POST else actions.retrain
    run = again(researcher(request), run_of(study, number))
    if "back" in request.POST:
        return redirect(
            f"{reverse('results', args=[study.slug])}?{focus_of(request, study).query}#models"
        )
    return redirect("run", study.slug, run.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@study_page(Role.EDITOR)
def delete_run(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    run = run_of(study, number)
    if request.method != "POST":
        return render(request, "results/delete_run.html", {"study": study, "run": run})
    actions.delete_run(researcher(request), run)
    return redirect("runs", study.slug)


@require_safe
@study_page()
def run_table(
    request: HttpRequest, study: Study, number: int, name: str, extension: str
) -> HttpResponseBase:
    tables = records.result_of(run_of(study, number))["tables"]
    return table_download(tables, name, extension, prefix=f"{study.slug}-run-{number}")


@require_safe
@study_page()
def run_figure(
    request: HttpRequest, study: Study, number: int, name: str, extension: str
) -> HttpResponseBase:
    content = records.run_figure(run_of(study, number), name, figure_format(extension))
    return download([content], f"{study.slug}-run-{number}-{name}", extension)


@require_safe
@study_page()
def run_file(request: HttpRequest, study: Study, number: int, name: str) -> HttpResponseBase:
    run, called = run_of(study, number), f"{study.slug}-run-{number}-{name}"
    if name == "setting":
        if not (setting := request.GET.get("number", "")).isdecimal() or len(setting) > 9:
            raise EarpanelError("Give the number of a setting, from the table of settings.")
        return download([records.searched_arff(run, int(setting))], f"{called}-{setting}", "arff")
    if name == "record" and run.inputs:
        content = records.read_record(run.inputs)
    elif name == "result" or (name == "model" and run.experiment == "train"):
        result = records.result_of(run)
        content = result.get(name, result)
    else:
        raise Http404("This run has no such file.")
    return download([json.dumps(content).encode()], called, "json")
