"""Files kept under the hash of their content, in a folder for each study."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

MAX_SUFFIX = 10


class DurableStorage(FileSystemStorage):
    """A name appears only once its whole file is on disk, so a crash leaves no half file."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            with draft.open("wb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return name


def folder_of(study_id: int) -> str:
    """Studies share no files, so that deleting one can erase all of its recordings."""
    return f"studies/{study_id}"


def store(file: IO[bytes], *, folder: str, suffix: str) -> str:
    """Keep a file, and return its name in the storage."""
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
    name = f"{folder}/{digest}{suffix.lower()}"
    if not default_storage.exists(name):
        file.seek(0)
        default_storage.save(name, File(file))
    return name


def store_path(path: Path, *, folder: str) -> str:
    with path.open("rb") as file:
        return store(file, folder=folder, suffix=path.suffix[:MAX_SUFFIX])


def erase_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")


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
