"""From a clip's original file to the copy that raters hear: one job a clip."""

import io
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, Q

from analysis.progress import Progress
from annotate.jobs.erasures import erasing_again
from annotate.jobs.isolation import isolated
from annotate.jobs.models import Job
from annotate.jobs.queue import enqueue_all
from annotate.studies.models import Clip, Study
from annotate.studies.signals import clip_became_playable
from annotate.studies.storage import folder_of, local_copy, store


def queue_intake(clips: Sequence[Clip]) -> None:
    for clip, job in zip(clips, enqueue_all("intake", [clip.pk for clip in clips]), strict=True):
        clip.intake = job
    Clip.objects.bulk_update(clips, ["intake"])


def make_playable(clip_id: int, progress: Progress) -> None:
    clip = Clip.objects.select_related("study").filter(pk=clip_id).first()
    if clip is None:
        return
    with erasing_again(clip.study_id):
        made = isolated(_stored_copy, clip, about=clip.file_name)
    vars(clip).update(made)
    with transaction.atomic():
        if Clip.objects.filter(pk=clip_id).update(**made):
            clip_became_playable.send(Clip, clip=clip)


def _stored_copy(clip: Clip) -> dict[str, object]:
    from analysis.audio.playable import playable_copy
    from analysis.audio.take import Take
    from analysis.trials.anchors import anchor

    with local_copy(clip.original, called=clip.file_name) as path:
        sound = Take(path, start=clip.start, end=clip.end, name=clip.file_name).sound()
    if clip.role == Clip.Role.ANCHOR:
        sound = anchor(sound, clip.condition)
    study = clip.study
    copy = playable_copy(sound, lossless=study.lossless, even_loudness=study.even_loudness)
    playable = store(io.BytesIO(copy.content), folder=folder_of(study.pk), suffix=copy.suffix)
    return {"playable": playable, "duration": copy.duration, "loudness": copy.loudness}


def intake_counts(study: Study) -> dict[str, int]:
    """How many clips there are in all, and how many are ready, waiting and unusable."""
    return study.clips.aggregate(
        total=Count("pk"),
        ready=Count("pk", filter=~Q(playable="")),
        waiting=Count("pk", filter=Q(intake__state__in=Job.UNFINISHED)),
        failed=Count("pk", filter=Q(intake__state=Job.State.FAILED)),
    )


def intake_faults(study: Study, *, most: int | None = None) -> list[str]:
    """Each file that cannot be used, with its cause."""
    failed = study.clips.filter(intake__state=Job.State.FAILED).order_by("name")
    return [
        error if error.startswith(file_name) else f"{file_name}: {error}"
        for file_name, error in failed.values_list("file_name", "intake__error")[:most]
    ]
