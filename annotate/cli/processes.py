"""The web server and the workers, each in a process that does not outlive this one."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from analysis.errors import EarpanelError
from annotate.cli.site import set_up_django

WEB_THREADS = 8
CHECK_SECONDS = 1
STOP_SECONDS = 5


def check_free(host: str, port: int) -> None:
    """The web server would share a port with another site, and each would get half the votes."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise EarpanelError(
            f"Cannot serve on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port or --host."
        ) from error


def run_web(host: str, port: int, *, processes: int, when_ready: Callable[[], None]) -> None:
    """Serve until this process is told to stop."""
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "earpanel",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=WEB_THREADS,
        # Under a burst a vote should wait its turn, not be turned away.
        backpressure_timeout=10_000,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
    )
    threading.Thread(target=_once_listening, args=(host, port, when_ready), daemon=True).start()
    server.serve(target_loader=_load_application, wrap_loader=False)


@contextmanager
def workers(queues: Iterable[str]) -> Iterator[None]:
    """Keep a worker running for each queue, starting it again whenever it dies."""
    stopping = threading.Event()

    def keep_running(queue: str) -> None:
        while not stopping.is_set():
            process = multiprocessing.get_context("spawn").Process(target=_work, args=(queue,))
            process.start()
            while not stopping.wait(CHECK_SECONDS) and process.is_alive():
                pass
            process.terminate()
            process.join(STOP_SECONDS)
            process.kill()

    keepers = [threading.Thread(target=keep_running, args=(queue,)) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _once_listening(host: str, port: int, then: Callable[[], None]) -> None:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while not threading.Event().wait(0.05):
        with suppress(OSError), socket.create_connection((reachable, port), timeout=1):
            return then()
    return None


def _load_application() -> Any:
    _end_with_parent()
    set_up_django()
    from django.core.wsgi import get_wsgi_application

    return get_wsgi_application()


def _work(queue: str) -> None:
    _end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops this one
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if hasattr(os, "nice"):
        os.nice(10)  # raters come first
    set_up_django()
    from annotate.jobs.queue import jobs_in
    from annotate.jobs.running import work

    work(jobs_in([queue]))


def _end_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
