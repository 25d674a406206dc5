"""Working on one user's file in a process of its own, so that a crash fails that file alone.

The processes are kept for the next file, since loading the audio libraries takes seconds.
"""

import errno
import logging
import multiprocessing
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import django
from django.conf import settings

from analysis.errors import EarpanelError
from annotate import bucket, disk
from annotate.jobs.children import SPAWN, go_into_background

MAX_ATTEMPTS = 3
MAX_SECONDS = 3600
IDLE_SECONDS = 600
NICENESS = 3  # somebody may be waiting; a worker's children keep its own, lower priority

Result = TypeVar("Result")

logger = logging.getLogger(__name__)
_idle: list["_Child"] = []


def isolated(function: Callable[..., Result], *arguments: Any, about: str) -> Result:
    """`function(*arguments)`, which may use the storage but not the database.

    Raises EarpanelError, naming `about`, if it keeps crashing or does not end.
    """
    if not settings.JOB_ISOLATION:
        return function(*arguments)
    with _seats():
        for attempt in range(1, MAX_ATTEMPTS + 1):
            child = _Child.ready()
            try:
                result, error = child.ask(function, arguments)
            except TimeoutError:
                raise EarpanelError(
                    f"{about}: it was given up after {MAX_SECONDS // 60} minutes of work."
                ) from None
            except (EOFError, ConnectionError):
                code = child.process.exitcode
                logger.error("Work on a file crashed on attempt %s (exit %s)", attempt, code)
                continue
            _idle.append(child)
            if error:
                raise error
            return result
    raise EarpanelError(
        f"{about}: reading it crashed {MAX_ATTEMPTS} times. It may be damaged, or too large for "
        "the server's memory. Save it again in another format."
    )


@cache
def _seats() -> threading.Semaphore:
    return threading.Semaphore(settings.JOB_THREADS)


class _Child:
    def __init__(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = SPAWN.Process(target=_answer, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        try:
            self.pipe.recv()
        except EOFError:
            raise OSError("A process for the work could not start. The log may say why.") from None

    @classmethod
    def ready(cls) -> "_Child":
        with suppress(IndexError):
            while True:
                if (child := _idle.pop()).process.is_alive():
                    return child
        return cls()

    def ask(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        try:
            self.pipe.send((function, arguments))
            if not self.pipe.poll(MAX_SECONDS):
                raise TimeoutError
            return self.pipe.recv()
        except BaseException:
            self.process.kill()
            self.process.join()
            raise


def _answer(pipe: Connection) -> None:
    go_into_background(NICENESS)
    # There is a process for each core, so each needs one thread.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    django.setup()
    pipe.send("ready")
    with suppress(EOFError):
        while pipe.poll(IDLE_SECONDS):
            pipe.send(_outcome(*pipe.recv()))


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Any]:
    """A fault that is neither the input's nor the machine's ends the process, like a crash."""
    try:
        return function(*arguments), None
    except Exception as error:
        if disk.is_full(error):
            return None, OSError(errno.ENOSPC, disk.FULL)
        if bucket.failed(error):
            return None, bucket.BucketError(str(error))
        if isinstance(error, EarpanelError | OSError):
            return None, error
        logger.exception("Work on a file failed")
        raise SystemExit(1) from None
