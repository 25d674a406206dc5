"""Giving a study the clips, scores and images of another. Votes are never copied."""

from functools import cache
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db import transaction

from analysis.progress import Progress
from analysis.votes.wording import counted
from annotate.jobs.queue import enqueue
from annotate.listening.arranging import arrange
from annotate.studies.batches import in_batches
from annotate.studies.intake import queue_intake
from annotate.studies.models import Clip, Study
from annotate.studies.storage import folder_of, store

_DETAILS = ("name", "file_name", "start", "end", "performer", "metadata", "score_name", "part")
_FILES = ("original", "score", "image")


def copy_clips(source: Study, target: Study, progress: Progress) -> list[str]:
    """Clips whose names the target has are skipped, so an interrupted copy can go on."""

    @cache
    def copied(stored: str) -> str:
        if not stored:
            return ""
        with default_storage.open(stored) as file:
            return store(file, folder=folder_of(target.pk), suffix=PurePosixPath(stored).suffix)

    given = source.clips.exclude(role=Clip.Role.ANCHOR).order_by("pk")
    rows = list(given.exclude(name__in=target.clips.values("name")))
    done = 0
    for batch in in_batches(rows):
        clips = []
        for row in batch:
            values = {name: getattr(row, name) for name in (*_DETAILS, "pitch")}
            files = {name: copied(getattr(row, name)) for name in _FILES}
            clips.append(Clip(study=target, **values, **files))
            progress(done := done + 1, len(rows))
        with transaction.atomic():
            queue_intake(Clip.objects.bulk_create(clips))
    for kept in source.kept_files.order_by("pk"):
        target.kept_files.get_or_create(role=kept.role, name=kept.name, stored=copied(kept.stored))
    target.mark_changed()
    enqueue("describe", target.pk)
    return [f"Copied {counted(given.count(), 'clip')} from “{source.title}”.", *arrange(target)]
