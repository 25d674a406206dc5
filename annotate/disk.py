"""Telling a full disk from other faults, and keeping room on it for votes."""

import errno
import shutil
import tempfile

from annotate import home

FULL = "The server's disk is full, so this was not saved. Try again once there is room on it."
RESERVE_BYTES = 100 * 2**20

_POSTGRES_FULL = "53100"


def is_full(error: BaseException | None) -> bool:
    """Whether a full disk or quota caused this error, or one that led to it."""
    while error is not None:
        in_sqlite = getattr(error, "sqlite_errorname", None)
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or in_sqlite == "SQLITE_FULL"
            # It reports no room for the index of its journal as any other failed write.
            or (in_sqlite == "SQLITE_IOERR_SHMSIZE" and not has_room())
            or getattr(error, "sqlstate", None) == _POSTGRES_FULL
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def has_room(size: int = 0) -> bool:
    """Whether the site's folder and the temporary one can take that much and keep the reserve."""
    folders = (home.location(), tempfile.gettempdir())
    return all(shutil.disk_usage(folder).free >= size + RESERVE_BYTES for folder in folders)
