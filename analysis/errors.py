"""The one exception that users are meant to read."""

from collections.abc import Iterable


class EarpanelError(Exception):
    """Input that cannot be used. The message names the file, the place and the cause."""


def listed(names: Iterable[object], *, most: int = 8) -> str:
    """Users' names for a message, in quotes, and only the first few of many."""
    quoted = [f"“{str(name)[:60]}”" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
