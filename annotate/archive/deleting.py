"""Erasing a study: its votes, its raters, its recordings and all that was derived from them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from analysis.progress import Progress, unwatched
from annotate.jobs.models import Job
from annotate.jobs.queue import enqueue
from annotate.listening.models import Rater, Trial
from annotate.sqlite.journal import empty_journal
from annotate.studies.batches import delete_in_batches
from annotate.studies.models import Clip, Study
from annotate.studies.storage import erase_folder, folder_of

ABANDONED_AFTER = timedelta(days=1)


@transaction.atomic
def delete_study(study: Study) -> None:
    """It is out of sight and closed at once; a job then erases it."""
    Study.objects.filter(pk=study.pk).update(slug=None, state=Study.State.CLOSED)
    enqueue("erase", study.pk)
    erase_abandoned()  # an earlier attempt to create it may hold some of its recordings


def erase(study_id: int, progress: Progress = unwatched) -> None:
    """Also when its row has gone, since work that was under way may have stored more files."""
    if Study.objects.whole().filter(pk=study_id).exists():
        return
    delete_in_batches(Trial.objects.filter(group__study=study_id))
    delete_in_batches(Rater.objects.filter(group__study=study_id))
    delete_in_batches(Clip.objects.filter(study=study_id))
    erase_folder(folder_of(study_id))
    Study.objects.filter(pk=study_id).delete()
    # Their errors name files and quote tables.
    failed = Job.objects.filter(kind__in=("intake", "upload"), state=Job.State.FAILED)
    failed.filter(clip=None, upload=None).delete()
    empty_journal()


def erase_abandoned() -> None:
    """Studies whose creation was cut off."""
    cut_off = Study.objects.filter(slug=None, created_at__lt=timezone.now() - ABANDONED_AFTER)
    for study_id in cut_off.values_list("pk", flat=True):
        enqueue("erase", study_id)
