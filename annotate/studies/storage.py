"""Files kept under the hash of their content, in a folder for each study."""

import hashlib
import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

MAX_SUFFIX = 10
DRAFT = ".draft-"
STUDIES = "studies"


class DurableStorage(FileSystemStorage):
    """A name appears only once its whole file is on disk, so a crash leaves no half file."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        return name

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        """As in a bucket, a folder that is not there is empty."""
        try:
            return super().listdir(path)
        except FileNotFoundError:
            return [], []


def folder_of(study_id: int) -> str:
    """Studies share no files, so that deleting one can erase all of its recordings."""
    return f"{STUDIES}/{study_id}"


def store(file: IO[bytes], *, folder: str, suffix: str) -> str:
    """Keep a file, and return its name in the storage."""
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    name = f"{folder}/{digest}{suffix.lower()}"
    if not default_storage.exists(name):
        file.seek(0)
        default_storage.save(name, File(file))
    return name


def store_path(path: Path, *, folder: str) -> str:
    with path.open("rb") as file:
        return store(file, folder=folder, suffix=path.suffix[:MAX_SUFFIX])


def stored_names(folder: str = "") -> Iterator[str]:
    """Of the whole files in a folder and below it."""
    folders, files = default_storage.listdir(folder)
    yield from (posixpath.join(folder, name) for name in files if not name.startswith(DRAFT))
    for name in folders:
        yield from stored_names(posixpath.join(folder, name))


def erase_folder(folder: str) -> None:
    """With all that is below it, and any draft that a crash left."""
    folders, files = default_storage.listdir(folder)
    for name in folders:
        erase_folder(f"{folder}/{name}")
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    with suppress(OSError):  # somebody has just stored another file in it
        default_storage.delete(folder)


def fetch(name: str, to: Path) -> Path:
    to.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(name) as source, to.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return to


@contextmanager
def local_copy(name: str, *, called: str) -> Iterator[Path]:
    """A stored file on this machine, under the name by which its owner knows it."""
    with tempfile.TemporaryDirectory() as folder:
        yield fetch(name, Path(folder) / Path(called).name)
