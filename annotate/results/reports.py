"""A question's findings, worked out by a job and kept until the study's revision changes."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate.jobs.erasures import erasing_again
from annotate.jobs.queue import enqueue
from annotate.jobs.running import wait_for
from annotate.listening.table import revision_of
from annotate.results.models import Report
from annotate.results.training import compare_if_first
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Question

FORGOTTEN_AFTER = timedelta(days=7)
# Counts changes to what a report holds, so that an upgrade does not show a stale one.
LAYOUT = 2


def _stamp(question: Question) -> str:
    return f"{LAYOUT}.{revision_of(question.study)}"


def report_on(question: Question, viewpoint: Viewpoint, *, patience: float = 0) -> Report:
    """The latest report, with `stale` set; its `revision` is blank if there is none yet.

    If newer votes exist, a job begins to count them, and is given `patience` seconds to finish.
    """
    reports = Report.objects.select_related("job").defer("figures")
    report, _ = reports.get_or_create(question=question, view=str(viewpoint))
    report.stale = report.revision != _stamp(question)
    if report.stale:
        if not (report.job and report.job.unfinished):
            with transaction.atomic():
                report.job = enqueue("report", report.pk)
                report.save(update_fields=["job", "asked_at"])
        if wait_for(report.job, patience):
            report = reports.get(pk=report.pk)
            report.stale = report.revision != _stamp(question)
    return report


def current_report(question: Question, viewpoint: Viewpoint) -> Report:
    """Of all the votes so far, worked out in this process if need be."""
    report, _ = Report.objects.get_or_create(question=question, view=str(viewpoint))
    if report.revision != _stamp(question):
        refresh(report.pk)
        report.refresh_from_db()
    return report


def refresh(report_id: int, progress: Progress = unwatched) -> None:
    if row := Report.objects.filter(pk=report_id).values_list("question", "view").first():
        question = Question.objects.select_related("study").get(pk=row[0])
        with erasing_again(question.study_id):
            _work_out(report_id, question, Viewpoint.parse(row[1]), progress)


def _work_out(report_id: int, question: Question, viewpoint: Viewpoint, progress: Progress) -> None:
    from analysis.plots.style import render
    from annotate.results.clip_findings import clip_findings
    from annotate.results.evidence import Evidence
    from annotate.results.findings import sections_of

    revision, evidence = _stamp(question), Evidence(question, viewpoint)
    sections: list[dict[str, Any]] = []
    figures, clips, builders = {}, {}, sections_of(question)
    for done, (name, (title, build)) in enumerate(builders.items(), 1):
        try:
            if section := build(evidence):
                for figure, (_, draw) in section.figures.items():
                    figures[figure] = render(draw(), "svg").decode()
                sections.append({"name": name, "title": title, **section.stored()})
        except EarpanelError as error:
            sections.append({"name": name, "title": title, "missing": str(error)})
        progress(done, len(builders))
    if "agreement" in builders:
        with suppress(EarpanelError):
            clips = clip_findings(evidence)
    Report.objects.filter(pk=report_id).update(
        revision=revision, sections=sections, figures=figures, clips=clips
    )
    question.reports.filter(asked_at__lt=timezone.now() - FORGOTTEN_AFTER).exclude(view="").delete()
    if evidence.viewpoint == Viewpoint(topic=evidence.viewpoint.topic):
        compare_if_first(evidence)


def figure_file(report: Report, name: str, extension: str) -> bytes:
    """SVG is kept with the report. Other formats are drawn from the votes as they now are."""
    if name not in report.figures:
        raise EarpanelError(f"These results have no figure “{name}”.")
    if extension == "svg":
        return report.figures[name].encode()
    from analysis.plots.style import render
    from annotate.results.evidence import Evidence
    from annotate.results.findings import sections_of

    within = next(
        section["name"]
        for section in report.sections
        if any(figure["name"] == name for figure in section.get("figures", ()))
    )
    build = sections_of(report.question)[within][1]
    section = build(Evidence(report.question, Viewpoint.parse(report.view)))
    if section is None or name not in section.figures:
        raise EarpanelError("The results have changed. Open their page again.")
    return render(section.figures[name][1](), extension)
