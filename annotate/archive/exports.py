"""Writing a study's votes, report or everything: at once for a command, or in a job."""

import tempfile
from typing import IO

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from analysis.progress import Progress, unwatched
from annotate.archive.models import Export
from annotate.archive.tables import table_chunks
from annotate.jobs.erasures import erasing_again
from annotate.jobs.queue import enqueue
from annotate.listening.table import revision_of
from annotate.studies.models import Study
from annotate.studies.storage import folder_of, store


def write_export(study: Study, kind: str, file: IO[bytes], progress: Progress = unwatched) -> None:
    """`kind` is csv (the votes), html (the report) or zip (everything)."""
    if kind == "csv":
        file.writelines(table_chunks(study, "votes", "csv"))
    elif kind == Export.Kind.REPORT:
        from annotate.archive.html_report import report_page, results_of

        file.write(report_page(study, results_of(study, progress)).encode())
    else:
        from annotate.archive.bundle import write_bundle

        write_bundle(study, file, progress)


@transaction.atomic
def request_export(study: Study, kind: Export.Kind) -> Export:
    """Have a job prepare it, unless one is at work on it already."""
    export = study.exports.filter(kind=kind).select_related("job").last()
    if not (export and export.job and export.job.unfinished):
        export = study.exports.create(kind=kind)
        export.job = enqueue("export", export.pk)
        export.save(update_fields=["job"])
    return export


def prepare(export_id: int, progress: Progress = unwatched) -> None:
    export = Export.objects.select_related("study").filter(pk=export_id).first()
    if export is None:
        return
    study, revision = export.study, revision_of(export.study)
    with erasing_again(study.pk), tempfile.TemporaryFile() as file:
        write_export(study, export.kind, file, progress)
        file.seek(0)
        stored = store(file, folder=folder_of(study.pk), suffix=f".{export.kind}")
        Export.objects.filter(pk=export.pk).update(stored=stored, revision=revision)
    discard(study.exports.filter(kind=export.kind, pk__lt=export.pk), but=stored)


def discard(exports: QuerySet[Export], *, but: str = "") -> None:
    files = dict(exports.values_list("pk", "stored"))
    Export.objects.filter(pk__in=files).delete()
    for name in set(files.values()) - {"", but}:
        default_storage.delete(name)
