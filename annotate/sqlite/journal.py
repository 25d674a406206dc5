"""SQLite's write-ahead log, which holds deleted rows until it happens to overwrite them."""

import sqlite3
from contextlib import closing

from django.db import connection

# Votes wait while this does, so it gives way to a long reader such as a backup.
PATIENCE_SECONDS = 0.25


def empty_journal() -> None:
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(connection.settings_dict["NAME"], PATIENCE_SECONDS)) as own:
            own.execute("PRAGMA wal_checkpoint(TRUNCATE)")
