"""Bringing the database up to this release, with a backup of it as it was."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command

from analysis.errors import EarpanelError
from annotate.archive.backup import write_backup
from annotate.archive.schema import Schema
from annotate.studies.storage import STUDIES, stored_names


def upgrade() -> Path | None:
    """Returns the backup, if there was anything to migrate from. Migrations touch no files."""
    schema, backup = Schema.present(), None
    if not schema.pending:
        return None
    if schema.migrations:
        # An upgrade that failed part of the way, and is tried again, must keep its first backup.
        backup = settings.HOME / "backups" / f"before-migration-{len(schema.migrations) + 1}.zip"
        backup.parent.mkdir(exist_ok=True)
        write_backup(backup, with_files=False)
    elif next(stored_names(STUDIES), None):
        # New studies would share those folders, and deleting one would erase the other's files.
        raise EarpanelError(
            "The database is empty, but the site's folder or bucket holds recordings. Check "
            "DATABASE_URL, or restore a backup. For a new site, use another folder or bucket."
        )
    call_command("migrate", verbosity=0, skip_checks=True)
    return backup
