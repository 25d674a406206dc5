"""How long work tells its caller, a terminal or a job, how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


def unwatched(done: int, total: int) -> None:
    """The progress of work that nobody is watching."""
