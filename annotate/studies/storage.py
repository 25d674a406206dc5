"""Files kept under the hash of their content, so that equal files are stored once."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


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


def store(file: IO[bytes], *, folder: str, suffix: str) -> str:
    """Keep a file, and return its name in the storage."""
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
    name = f"{folder}/{digest[:2]}/{digest}{suffix.lower()}"
    if not default_storage.exists(name):
        file.seek(0)
        default_storage.save(name, File(file))
    return name


@contextmanager
def local_copy(name: str, *, called: str) -> Iterator[Path]:
    """A stored file on this machine, under the name by which its owner knows it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / Path(called).name
        with default_storage.open(name) as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        yield path
