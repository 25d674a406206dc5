"""The Results tab: a question's finding, agreement, contingency table and models."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotate.listening.rater_table import RATER_HELP, rater_columns
from annotate.listening.table import revision_of
from annotate.results.layout import laid_out
from annotate.results.models import Report
from annotate.results.records import WITH_PREDICTIONS, latest_comparison
from annotate.results.reports import figure_file
from annotate.results.training import compares_by_itself
from annotate.results.viewpoint import MODEL, Viewpoint
from annotate.studies.models import Study
from annotate.studies.questions import KINDS
from annotate.workspace.access import study_page
from annotate.workspace.downloads import download, figure_format, table_download
from annotate.workspace.focus import Focus, focus_of
from annotate.workspace.pages.runs import run_shown

MOST_ROWS = 12
_CATEGORY_METHODS = {
    "majority": "Majority",
    "weighted": "Weighted by each rater's reliability",
    "dawid-skene": "Dawid-Skene",
}
_SCALE_METHODS = {
    "mean": "Mean",
    "median": "Median",
    "corrected-mean": "Mean, corrected for each rater's bias and noise",
}


@require_safe
@study_page()
def results(request: HttpRequest, study: Study) -> HttpResponse:
    focus = focus_of(request, study)
    report = focus.report(wait="now" not in request.GET)
    run = latest_comparison(focus.question, focus.viewpoint.topic)

    def figure_url(name: str) -> str:
        path = reverse("result-figure", args=[study.slug, report.pk, name, "svg"])
        return f"{path}?revision={report.revision}"

    context = {
        "study": study,
        "focus": focus,
        "question": focus.question,
        "report": report,
        "choices": _choices(focus, report),
        "usual": focus.viewpoint == Viewpoint(topic=focus.viewpoint.topic),
        "learnable": run or compares_by_itself(focus.question),
        "run": run,
        "run_is_stale": run and run.result and run.revision != revision_of(study),
        "models": run and run.result and run_shown(study, run, most_rows=MOST_ROWS),
        **laid_out(report, most_rows=MOST_ROWS, figure_url=figure_url),
    }
    return render(request, "results/results.html", context)


def _choices(focus: Focus, report: Report) -> dict[str, Any]:
    question, study = focus.question, focus.question.study
    groups = [group.name for group in study.groups.all()]
    runs = question.runs.filter(experiment__in=WITH_PREDICTIONS).exclude(result="")
    on_a_scale = KINDS[question.kind].level in ("ordinal", "interval")
    methods = _SCALE_METHODS if on_a_scale and not focus.viewpoint.cut else _CATEGORY_METHODS
    one_clip = bool(KINDS[question.kind].level) and not KINDS[question.kind].compares
    return {
        "sources": [
            *dict.fromkeys([*groups, *(name for name, _ in report.clips.get("labels", []))]),
            *["+".join(groups)] * (len(groups) > 1),
            *(f"{MODEL}{number}" for number in runs.values_list("pk", flat=True)[:20]),
        ],
        "one_clip": one_clip,
        "on_a_scale": on_a_scale and one_clip,
        "methods": methods.items(),
        "splits": [column for column in rater_columns(study) if column not in RATER_HELP],
    }


def _report(study: Study, number: int) -> Report:
    return get_object_or_404(Report, question__study=study, pk=number)


@require_safe
@study_page()
def result_table(
    request: HttpRequest, study: Study, report: int, section: str, name: str, extension: str
) -> HttpResponseBase:
    found = _report(study, report)
    tables = [t for s in found.sections if s["name"] == section for t in s.get("tables", [])]
    return table_download(tables, name, extension, prefix=f"{study.slug}-{found.question.name}")


@require_safe
@study_page()
def result_figure(
    request: HttpRequest, study: Study, report: int, name: str, extension: str
) -> HttpResponseBase:
    found = _report(study, report)
    content = figure_file(found, name, figure_format(extension))
    return download([content], f"{study.slug}-{found.question.name}-{name}", extension)
