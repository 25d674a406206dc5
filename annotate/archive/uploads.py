"""Files that come through the browser or the API: stored at once, and taken in by a job.

An upload may arrive in many requests. It has no job until the last of them.
"""

import tempfile
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.errors import EarpanelError
from analysis.progress import Progress
from annotate.archive.models import Upload
from annotate.archive.unpacking import MAX_FILES, is_zip, unpack
from annotate.jobs.models import Job
from annotate.jobs.queue import enqueue
from annotate.studies.building import publish
from annotate.studies.models import Study
from annotate.studies.storage import erase_folder, fetch, store
from annotate.teams.members import add_owner, log

ROLES = ("files", "clip_table", "votes")
"""`files` are audio, contours, scores, images and zips; for a new study, also its study file."""
COPY = "copy"
"""The role of an entry that stands for the clips of another study, whose id it holds."""
ABANDONED_AFTER = timedelta(days=1)
MAX_DEPTH = 12
MAX_NAME_BYTES = 250
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_SENT = "This upload is already complete. Begin a new one."


def begin(study: Study | None, sender: User) -> Upload:
    """Without a study, the files describe a new one, which `sender` will own."""
    old = Upload.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    discard(old.exclude(job__state__in=Job.UNFINISHED))
    return Upload.objects.create(study=study, sender=sender, files=[])


def add_files(
    upload: Upload, files: Mapping[str, Sequence[UploadedFile]], paths: Sequence[str] = ()
) -> None:
    """`paths` place the `files` in their folders. A file that is sent twice is kept once."""
    if paths and len(paths) != len(files.get("files", ())):
        raise EarpanelError("Give one path for each of the files, or none.")
    if upload.study is None and any(files.get(role) for role in ROLES[1:]):
        raise EarpanelError("For a new study, send its tables as files: the study file names them.")
    if upload.job_id:
        raise EarpanelError(_SENT)
    entries = []
    for role in ROLES:
        for number, file in enumerate(files.get(role, ())):
            name = _safe_path(paths[number] if paths and role == "files" else file.name or "")
            entries.append((role, name, store(file, folder=_folder(upload), suffix="")))
    with transaction.atomic():
        if (now := _unsent(upload).select_for_update().first()) is None:
            raise EarpanelError(_SENT)
        upload.files = list(map(list, dict.fromkeys([*map(tuple, now.files), *entries])))
        if len(upload.files) > MAX_FILES:
            raise EarpanelError(f"An upload may hold {MAX_FILES:,} files.")
        upload.save(update_fields=["files"])


@transaction.atomic
def hand_over(upload: Upload) -> None:
    """Queue the job that takes the files in."""
    if not upload.files:
        raise EarpanelError("No file was chosen.")
    if not _unsent(upload).select_for_update().first():
        raise EarpanelError(_SENT)
    upload.job = enqueue("upload", upload.pk)
    upload.save(update_fields=["job"])


def copy_clips_later(source: Study, target: Study, sender: User) -> None:
    files = [[COPY, source.title, str(source.pk)]]
    hand_over(Upload.objects.create(study=target, sender=sender, files=files))


def discard(uploads: QuerySet[Upload]) -> None:
    """Erase those that were never taken in."""
    for upload in uploads.filter(notes=[]).defer("files"):
        erase_folder(_folder(upload))
        upload.delete()


def _unsent(upload: Upload) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=upload.pk, job__isnull=True)


def _folder(upload: Upload) -> str:
    return f"uploads/{upload.folder}"


def _safe_path(written: str) -> str:
    text = written.encode(errors="replace").decode().replace("\0", "").replace("\\", "/")
    parts = [part for part in text.split("/") if part.strip(". ")][-MAX_DEPTH:]
    if not parts or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
        raise EarpanelError(f"“{text[:80]}” is too long, or cannot be a file's name. Rename it.")
    return "/".join(parts)


def take_in(upload_id: int, progress: Progress) -> None:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        return
    if upload.notes:  # an earlier attempt was cut off with only this left to do
        erase_folder(_folder(upload))
        return
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if upload.study is None:
                _create(upload, _laid_out(upload, Path(scratch)), progress)
            elif upload.files[0][0] == COPY:
                _copy(upload, upload.study, progress)
            else:
                _add(upload, upload.study, _laid_out(upload, Path(scratch)), progress)
    except EarpanelError:
        erase_folder(_folder(upload))
        raise
    erase_folder(_folder(upload))


def _laid_out(upload: Upload, scratch: Path) -> Path:
    """Different files that came under one name are kept apart in a numbered folder."""
    (scratch / "files").mkdir()
    zips = []
    for number, (role, name, stored) in enumerate(upload.files):
        path = scratch / role / name
        if path.exists() or any(parent.is_file() for parent in path.parents):
            path = scratch / role / f"({number})" / name
        if is_zip(fetch(stored, path)) and role == "files":
            zips.append(path)
    holds_study_file = any(name.lower().endswith(".toml") for _, name, _ in upload.files)
    # A study file may name a zip of clips, which must then stay as it is.
    for path in zips if upload.study or not holds_study_file else ():
        folder = path.with_suffix("")
        unpack(path, Path(tempfile.mkdtemp(dir=path.parent)) if folder.exists() else folder)
        path.unlink()
    return scratch


def _create(upload: Upload, scratch: Path, progress: Progress) -> None:
    from annotate.archive.study_file import create_study, study_file_in

    files = scratch / "files"
    study = create_study(study_file_in(files, name="The upload"), upload=files, progress=progress)
    with transaction.atomic():
        publish(study)
        if upload.sender:
            add_owner(study, upload.sender)
            log(study, upload.sender, "created the study from a study file")
        upload.study, upload.notes = study, study.notes or ["Created the study."]
        upload.save(update_fields=["study", "notes"])


def _copy(upload: Upload, study: Study, progress: Progress) -> None:
    from annotate.archive.copying import copy_clips

    _, title, source_id = upload.files[0]
    if (source := Study.objects.whole().filter(pk=source_id).first()) is None:
        raise EarpanelError(f"“{title}” was deleted before its clips could be copied.")
    Upload.objects.filter(pk=upload.pk).update(notes=copy_clips(source, study, progress))


def _add(upload: Upload, study: Study, scratch: Path, progress: Progress) -> None:
    from analysis.audio.folders import find_takes
    from annotate.archive.clip_import import import_clips
    from annotate.archive.vote_import import import_votes

    def sent_as(role: str) -> list[Path]:
        return sorted(path for path in (scratch / role).rglob("*") if path.is_file())

    found, tables = find_takes(scratch / "files"), sent_as("clip_table")
    if len(tables) > 1:
        raise EarpanelError("Send one clip table at a time.")
    notes = []
    if not tables and len(among_files := _tables_called("clips", found.others)) == 1:
        tables, notes = among_files, [f"Used {among_files[0].name} as the clip table."]
    if found.files or tables:
        notes += import_clips(study, found, *tables, confined=True, progress=progress)
    # Votes cannot be taken out again, so they are never taken in by their file's name alone.
    for unasked in _tables_called("votes", found.others) if not sent_as("votes") else ():
        notes.append(f"To count the votes in {unasked.name}, add it under “Earlier votes”.")
    for votes in sent_as("votes"):
        try:
            notes += import_votes(study, votes, name=votes.name, progress=progress)
        except EarpanelError as error:
            if not notes:
                raise
            notes.append(f"No votes were taken from this file. {error}")
    Upload.objects.filter(pk=upload.pk).update(notes=notes or ["There was nothing to add."])


def _tables_called(stem: str, files: list[Path]) -> list[Path]:
    return [f for f in files if f.stem.casefold() == stem and f.suffix.lower() in TABLE_SUFFIXES]
