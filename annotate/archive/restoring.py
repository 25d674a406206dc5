"""Filling an empty site from a backup of this release or an earlier one.

The tables are made as they were when the backup was written. The rows go in, all or none, and then
the migrations since that release run on them as they would on a live site.
"""

import json
import zipfile
import zlib
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate.archive.backup import FORMAT, MANIFEST, NOT_KEPT, ROWS_AT_ONCE
from annotate.archive.schema import Schema

# A site that was merely opened has rows in these, and is still empty.
FILLED_ON_OPENING = ("auth_permission", "django_content_type", "operations_secretkey", *NOT_KEPT)

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError)
_MISFITS = (SuspiciousFileOperation, ValidationError, IntegrityError, DataError)
_AS_THEY_ARE = (models.IntegerField, models.CharField, models.TextField, models.JSONField)


def restore(path: Path, progress: Progress = unwatched) -> dict[str, Any]:
    """Returns the backup's manifest."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest(archive, path.name)
            schema = Schema(map(tuple, manifest["migrations"]), of=path.name)
            _make_tables(schema)
            # Rows can be rolled back, but files cannot.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} has changed")
            _restore_files(archive, progress)
            _restore_rows(archive, manifest["tables"], schema.models())
    except (*_DAMAGE, *_MISFITS) as error:
        raise EarpanelError(
            f"{path.name}: it is damaged, or not a backup that this site can take ({error}). "
            "The site is still empty."
        ) from error
    call_command("migrate", verbosity=0, skip_checks=True)
    return manifest


def _manifest(archive: zipfile.ZipFile, name: str) -> dict[str, Any]:
    if MANIFEST not in archive.namelist():
        raise EarpanelError(
            f"{name} is not a backup of a site. For one study's zip file, use `study create`."
        )
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise EarpanelError(f"{name} is from a later release of Earpanel. Upgrade Earpanel first.")
    return manifest


def _make_tables(wanted: Schema) -> None:
    present = Schema.present()
    tables = present.models()
    for name, model in tables.items():
        if name not in FILLED_ON_OPENING and model._base_manager.exists():
            raise EarpanelError(
                "This site already has accounts or studies, and restoring would lose them. Restore "
                "into an empty one: set EARPANEL_HOME to a new folder, or DATABASE_URL to a new "
                "database."
            )
    if present.migrations == wanted.migrations:
        return
    with connection.schema_editor() as editor:
        for name in tables:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
        if tables:
            MigrationRecorder(connection).flush()
    executor = MigrationExecutor(connection)
    steps = set(wanted.migrations)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, back) for step, back in everything if (step.app_label, step.name) in steps]
    executor.migrate(wanted.migrations, plan=plan)


def _restore_files(archive: zipfile.ZipFile, progress: Progress) -> None:
    entries = [each for each in archive.infolist() if each.filename.startswith("files/")]
    for done, entry in enumerate(entries, 1):
        if not entry.is_dir():
            with archive.open(entry) as member:
                default_storage.save(entry.filename.removeprefix("files/"), File(member))
        progress(done, len(entries))


@transaction.atomic
def _restore_rows(
    archive: zipfile.ZipFile, tables: dict[str, Any], by_name: dict[str, type[models.Model]]
) -> None:
    """References are checked when the transaction ends, so the tables may come in any order."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for name in by_name:
            cursor.execute(f"DELETE FROM {quote(name)}")
        for name, table in tables.items():
            by_column = {each.column: each for each in by_name[name]._meta.local_concrete_fields}
            readers = [_reader(by_column[column]) for column in table["columns"]]
            columns, blanks = ", ".join(map(quote, table["columns"])), ["%s"] * len(readers)
            insert = f"INSERT INTO {quote(name)} ({columns}) VALUES ({', '.join(blanks)})"
            with archive.open(f"tables/{name}.jsonl") as member:
                while lines := list(islice(member, ROWS_AT_ONCE)):
                    cursor.executemany(insert, [_row(line, readers) for line in lines])
            if by_name[name]._base_manager.count() != table["rows"]:
                raise ValueError(f"{name} should have {table['rows']:,} rows")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(by_name.values())):
            cursor.execute(statement)


def _row(line: bytes, readers: list[Callable[[Any], Any] | None]) -> list[Any]:
    cells = zip(json.loads(line), readers, strict=True)
    return [read(cell) if read and cell is not None else cell for cell, read in cells]


def _reader(field: models.Field) -> Callable[[Any], Any] | None:
    """What turns a value of the backup into one for the database, if anything must."""
    if isinstance(getattr(field, "target_field", field), _AS_THEY_ARE):
        return None
    return lambda cell: field.get_db_prep_save(field.to_python(cell), connection)
