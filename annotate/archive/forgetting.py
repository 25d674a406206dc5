"""Erasing the copies of a withdrawn rater's votes that caches, exports and records hold."""

from django.core.files.storage import default_storage

from analysis.progress import Progress, unwatched
from annotate.archive.exports import discard
from annotate.archive.models import Export
from annotate.listening.models import Rater
from annotate.results.models import Report, Run
from annotate.results.records import read_record
from annotate.sqlite.journal import empty_journal


def forget_withdrawn(study_id: int, progress: Progress = unwatched) -> None:
    """A run keeps its result, which names no rater, but can no longer be repeated."""
    from analysis.runs import raters_in

    raters = Rater.objects.filter(group__study=study_id, outcome=Rater.Outcome.WITHDREW)
    withdrawn = set(raters.values_list("name", flat=True))
    runs = Run.objects.filter(question__study=study_id).exclude(inputs="")
    for inputs in set(runs.values_list("inputs", flat=True)):
        if withdrawn & raters_in(read_record(inputs)):
            runs.filter(inputs=inputs).update(inputs="")
            default_storage.delete(inputs)
    discard(Export.objects.filter(study=study_id).exclude(stored=""))
    Report.objects.filter(question__study=study_id).update(
        revision="", sections=[], clips={}, figures={}
    )
    empty_journal()
