from pathlib import Path

from django.core.files import locks
from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    """SQLite has no queue for its write lock: a writer sleeps, ever longer, and tries again. An
    import that begins each batch as the last one ends would keep a vote out for seconds.

    Here a writer waits for that lock while holding a second one, on a file, for which the system
    does keep a queue. Whoever has just written must line up behind it.
    """

    def _start_transaction_under_autocommit(self) -> None:
        with Path(f"{self.settings_dict['NAME']}-turn").open("ab", buffering=0) as turn:
            locks.lock(turn, locks.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
