"""Writing the whole site to one zip file, while it runs.

    manifest.json        the format, the migrations, and each table's columns and number of rows
    tables/TABLE.jsonl   a row a line, as a list
    files/NAME           what the storage holds

Nothing in it depends on the kind of database or of storage.
"""

import base64
import json
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import connection, models
from django.db.models.functions import Cast
from django.utils import timezone

from analysis.progress import Progress, unwatched
from annotate.archive.schema import Schema
from annotate.studies.storage import stored_names

FORMAT = 1
MANIFEST = "manifest.json"
ROWS_AT_ONCE = 500
# Who is signed in, and the counts of the rate limits.
NOT_KEPT = ("django_session", "operations_counter")


def write_backup(
    path: Path, *, with_files: bool = True, progress: Progress = unwatched
) -> dict[str, Any]:
    """`path` appears only when it is whole. Returns the manifest."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = _fill(archive, with_files, progress)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return manifest


def _fill(archive: zipfile.ZipFile, with_files: bool, progress: Progress) -> dict[str, Any]:
    """A stored file never changes, and is there before any row names it. Copying the files both
    before and after the rows catches those that come, and those that go, meanwhile."""
    copied: set[str] = set()
    if with_files:
        _copy_new_files(archive, copied, progress)
    with _snapshot():
        schema = Schema.present()
        tables = {
            name: _write_table(archive, name, model)
            for name, model in sorted(schema.models().items())
            if name not in NOT_KEPT
        }
    if with_files:
        _copy_new_files(archive, copied, unwatched)
    manifest = {
        "format": FORMAT,
        "release": version("earpanel"),
        "made_at": timezone.now().isoformat(),
        "migrations": schema.migrations,
        "tables": tables,
        "files": len(copied) if with_files else None,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query sees one moment. On SQLite `atomic` would take the lock that votes need."""
    reading = "" if connection.vendor == "sqlite" else " ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN{reading}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(archive: zipfile.ZipFile, name: str, model: type[models.Model]) -> dict[str, Any]:
    fields = model._meta.local_concrete_fields
    # JSON travels as its text, which keeps its null apart from the database's.
    columns = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields
    ]
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(ROWS_AT_ONCE)
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            member.write("".join(f"{encode(row)}\n" for row in batch).encode())
            count += len(batch)
    return {"columns": [field.column for field in fields], "rows": count}


def _as_text(value: object) -> str:
    """In the form that a model field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _copy_new_files(archive: zipfile.ZipFile, copied: set[str], progress: Progress) -> None:
    names = [name for name in stored_names() if name not in copied]
    for done, name in enumerate(names, 1):
        # A ZipInfo is stored as it is, and audio would hardly shrink.
        entry = zipfile.ZipInfo(f"files/{name}")
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            with archive.open(entry, "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
            copied.add(name)
        progress(done, len(names))
