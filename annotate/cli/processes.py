"""The web server and the workers, each in a process that does not outlive this one."""

import gc
import logging
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from analysis.errors import EarpanelError
from annotate.cli.site import set_up_django
from annotate.jobs.children import SPAWN, end_with_parent, go_into_background

OPEN_FILES = 10_000
WORKER_NICENESS = 10
CHECK_SECONDS = 1
STOP_SECONDS = 5

logger = logging.getLogger(__name__)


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
    from django.conf import settings
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    server = Granian(
        "earpanel",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=settings.WEB_THREADS,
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
def workers(queues: Iterable[str], *, after: float = 0) -> Iterator[None]:
    """Keep a worker running for each queue, from `after` seconds on, and again when it dies."""
    stopping = threading.Event()

    def keep_running(queue: str) -> None:
        stopping.wait(after)
        while not stopping.is_set():
            try:
                _run_worker(queue, stopping)
            except OSError as error:
                logger.error("The worker for “%s” cannot start: %s", queue, error)
                stopping.wait(STOP_SECONDS)

    keepers = [threading.Thread(target=keep_running, args=(queue,)) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _run_worker(queue: str, stopping: threading.Event) -> None:
    # A worker that is killed cannot remove its copies of recordings, so they go in here.
    with tempfile.TemporaryDirectory(prefix="earpanel-", ignore_cleanup_errors=True) as scratch:
        process = SPAWN.Process(target=_work, args=(queue, scratch))
        process.start()
        while not stopping.wait(CHECK_SECONDS) and process.is_alive():
            pass
        if not stopping.is_set():
            logger.error("The worker for “%s” ended (exit %s); restarting", queue, process.exitcode)
        process.terminate()
        process.join(STOP_SECONDS)
        process.kill()


def _once_listening(host: str, port: int, then: Callable[[], None]) -> None:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while not threading.Event().wait(0.05):
        with suppress(OSError), socket.create_connection((reachable, port), timeout=1):
            return then()
    return None


def _load_application() -> Any:
    end_with_parent()
    _allow_open_files()
    # A vote gives up the interpreter at each query, and beside a thread that is computing would
    # wait the usual 5 ms for it every time.
    sys.setswitchinterval(0.0005)
    # What is imported stays for good, so collecting it only delays the start and, later, votes.
    gc.disable()
    set_up_django()
    from django.core.wsgi import get_wsgi_application
    from django.urls import get_resolver

    application = get_wsgi_application()
    get_resolver().url_patterns  # noqa: B018 (so that the first rater does not wait for imports)
    gc.freeze()
    gc.enable()
    return application


def _allow_open_files() -> None:
    """Each connection and each file of an upload is one, and macOS begins with 256."""
    if sys.platform != "win32":
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(most[0], OPEN_FILES), most[1]))


def _work(queue: str, scratch: str) -> None:
    go_into_background(WORKER_NICENESS)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    set_up_django()
    from django.conf import settings

    from annotate.jobs.queue import jobs_in
    from annotate.jobs.running import work

    if settings.REDIS_URL:
        from annotate.jobs.redis_queue import listen

        work(jobs_in([queue]), lambda: listen(queue))
    else:
        work(jobs_in([queue]))
