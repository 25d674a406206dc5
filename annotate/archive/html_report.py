"""A study's results as one page that needs nothing else: no server, script or other file."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone

from analysis.progress import Progress, unwatched
from annotate.archive.methods import methods_paragraphs
from annotate.jobs.running import finish_one
from annotate.listening.table import revision_of, topics_of
from annotate.results import training
from annotate.results.layout import laid_out, run_laid_out
from annotate.results.models import Report, Run
from annotate.results.records import latest_comparison, run_figure
from annotate.results.reports import current_report
from annotate.results.viewpoint import usual_viewpoints
from annotate.studies.models import Question, Study

MOST_ROWS = 200
_STYLES = ("site/base.css", "workspace/workspace.css", "workspace/results.css")


@dataclass(frozen=True)
class Result:
    question: Question
    topic: str
    report: Report
    comparison: Run | None


def results_of(study: Study, progress: Progress = unwatched) -> list[Result]:
    """The findings and the comparison of models for every question, on the votes so far."""
    results = []
    for question, viewpoint in usual_viewpoints(study):
        report = current_report(question, viewpoint)
        comparison = _current_comparison(question, viewpoint.topic, progress)
        results.append(
            Result(question, viewpoint.topic or topics_of(question)[0], report, comparison)
        )
    return results


def _current_comparison(question: Question, topic: str, progress: Progress) -> Run | None:
    run = latest_comparison(question, topic)
    if run and run.revision and run.revision != revision_of(question.study):
        run = training.retrain(run)
    if run and run.job:
        finish_one(run.job, progress)
        run.refresh_from_db()
    return run


def report_page(study: Study, results: list[Result]) -> str:
    context = {
        "study": study,
        "saved": True,
        "now": timezone.now(),
        "styles": [Path(str(finders.find(name))).read_text(encoding="utf-8") for name in _STYLES],
        "methods": methods_paragraphs(study, [(r.report, r.comparison) for r in results]),
        "results": [_laid_out(result) for result in results],
    }
    return render_to_string("archive/report.html", context)


def _laid_out(result: Result) -> dict[str, Any]:
    run = result.comparison
    shown = laid_out(
        result.report,
        most_rows=MOST_ROWS,
        figure_url=lambda name: _inline(result.report.figures[name].encode()),
    )
    if run and run.result:
        shown["models"] = run_laid_out(
            run, most_rows=MOST_ROWS, figure_url=lambda name: _inline(run_figure(run, name, "svg"))
        )
    return shown | {"question": result.question, "topic": result.topic, "run": run}


def _inline(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
