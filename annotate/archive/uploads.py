"""Files that come through the browser or the API: stored at once, and taken in by a job."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from analysis.errors import EarpanelError
from analysis.progress import Progress
from annotate.archive.models import Upload
from annotate.archive.unpacking import is_zip, unpack
from annotate.jobs.queue import enqueue
from annotate.studies.building import publish
from annotate.studies.models import Study
from annotate.studies.storage import erase_folder, fetch, store
from annotate.teams.members import add_owner

ROLES = ("files", "clip_table", "votes")
"""`files` are audio, contours, scores, images and zips; for a new study, also its study file."""


def receive(study: Study | None, files: Mapping[str, Sequence[UploadedFile]], sender: User) -> Upload:
    """Without a study, the files describe a new one, which `sender` will own."""
    upload = Upload(study=study, sender=sender, files=[])
    for role in ROLES:
        for file in files.get(role, ()):
            name = PurePosixPath(file.name or "file").name
            stored = store(file, folder=_folder(upload), suffix="")
            upload.files.append([role, name, stored])
    if not upload.files:
        raise EarpanelError("No file was chosen.")
    with transaction.atomic():
        upload.save()
        upload.job = enqueue("upload", upload.pk)
        upload.save(update_fields=["job"])
    return upload


def _folder(upload: Upload) -> str:
    return f"uploads/{upload.folder}"


def take_in(upload_id: int, progress: Progress) -> None:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None or upload.notes:
        return
    try:
        with tempfile.TemporaryDirectory() as scratch:
            _lay_out(upload, Path(scratch))
            if upload.study is None:
                _create(upload, Path(scratch), progress)
            else:
                _add(upload, upload.study, Path(scratch), progress)
    except EarpanelError:
        erase_folder(_folder(upload))
        raise
    erase_folder(_folder(upload))


def _lay_out(upload: Upload, scratch: Path) -> None:
    """A browser sends no folders, so files of one name are kept apart by a number."""
    (scratch / "files").mkdir()
    for number, (role, name, stored) in enumerate(upload.files):
        folder = scratch / role
        if (folder / name).exists():
            folder /= str(number)
        path = fetch(stored, folder / name)
        if role == "files" and is_zip(path):
            unpack(path, path.with_suffix(""))
            if upload.study:
                path.unlink()


def _create(upload: Upload, scratch: Path, progress: Progress) -> None:
    from annotate.archive.study_file import create_study, study_file_in

    files = scratch / "files"
    study = create_study(study_file_in(files, name="The upload"), upload=files, progress=progress)
    with transaction.atomic():
        publish(study)
        if upload.sender:
            add_owner(study, upload.sender)
        upload.study, upload.notes = study, study.notes or ["Created the study."]
        upload.save(update_fields=["study", "notes"])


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
    if found.files or tables:
        notes = import_clips(study, found, *tables, confined=True, progress=progress)
    for votes in sent_as("votes"):
        try:
            notes += import_votes(study, votes, name=votes.name, progress=progress)
        except EarpanelError as error:
            if not notes:
                raise
            notes.append(f"No votes were taken from this file. {error}")
    Upload.objects.filter(pk=upload.pk).update(notes=notes or ["There was nothing to add."])
