"""Adding files to a study, and taking a clip out again."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q

from analysis.errors import EarpanelError
from analysis.votes.wording import counted
from annotate.archive import uploads
from annotate.archive.models import Upload
from annotate.jobs.models import Job
from annotate.listening.arranging import arrange
from annotate.results.models import Inspection
from annotate.studies.models import Clip, Study
from annotate.teams.members import log

_NAMED_FILES = 3


def receive(
    study: Study | None,
    files: Mapping[str, Sequence[UploadedFile]],
    *,
    paths: Sequence[str] = (),
    upload: int | None = None,
    more: bool = False,
    by: User,
) -> Upload:
    """Begin an upload or go on with one. Unless `more` is to come, it is then taken in."""
    if upload is None:
        row = uploads.begin(study, by)
    elif found := Upload.objects.filter(pk=upload, study=study, sender=by).first():
        row = found
    else:
        raise EarpanelError("You have no such upload here. Begin a new one.")
    if row.job_id and not (more or any(files.values())):
        return row  # the closing request, sent again because its answer was lost
    uploads.add_files(row, files, paths)
    if not more:
        with transaction.atomic():
            uploads.hand_over(row)
            if study:
                log(study, by, f"uploaded {contents(row)}")
    return row


def contents(upload: Upload) -> str:
    if upload.files and upload.files[0][0] == uploads.COPY:
        return f"the clips of “{upload.files[0][1]}”"
    if len(upload.files) > _NAMED_FILES:
        return counted(len(upload.files), "file")
    return ", ".join(PurePosixPath(name).name for _, name, _ in upload.files)


def remove_clips(study: Study, clips: Sequence[Clip], *, by: User) -> None:
    """Only clips that nobody has heard. Their recordings go too, unless other clips use them."""
    from annotate.archive.clip_import import remove_if_unheard

    if any(clip.role == Clip.Role.ANCHOR for clip in clips):
        raise EarpanelError("An anchor goes with its reference, or when anchors are turned off.")
    inspected = Inspection.objects.filter(clip__study=study).exclude(sound="")
    sounds = set(inspected.values_list("sound", flat=True))
    removed = [clip for clip in clips if remove_if_unheard(clip)]
    if removed:
        arrange(study)
        study.mark_changed()
        named = len(removed) <= _NAMED_FILES
        names = ", ".join(clip.name for clip in removed)
        log(study, by, f"removed {f'the clip {names}' if named else counted(len(removed), 'clip')}")
    for stored in {name for clip in removed for name in (clip.original, clip.playable) if name}:
        if not study.clips.filter(Q(original=stored) | Q(playable=stored)).exists():
            default_storage.delete(stored)
    for stored in sounds - set(inspected.values_list("sound", flat=True)):
        default_storage.delete(stored)
    if kept := [clip.name for clip in clips if not any(clip is each for each in removed)]:
        raise EarpanelError(f"“{kept[0]}” has been given to a rater or has votes, so it stays.")


def unusable_clips(study: Study) -> list[Clip]:
    failed = study.clips.filter(intake__state=Job.State.FAILED, votes=None, slots=None)
    return list(failed.exclude(role=Clip.Role.ANCHOR))
