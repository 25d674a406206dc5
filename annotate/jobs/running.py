"""Doing jobs: for ever in a worker, or until they are finished in a command."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate.jobs.models import Job
from annotate.jobs.queue import LEASE, claim

HEARTBEAT_SECONDS = 1.0
POLL_SECONDS = 0.25

logger = logging.getLogger(__name__)


def run(job: Job, progress: Progress = unwatched) -> None:
    """Do a claimed job. Bad input fails it at once; any other fault earns another attempt."""
    this_attempt = Job.objects.filter(pk=job.pk, attempts=job.attempts)

    def note_progress(done: int, total: int) -> None:
        job.steps_done, job.steps = done, total
        progress(done, total)

    try:
        with _heartbeat(job, this_attempt):
            import_string(settings.JOB_KINDS[job.kind][1])(job.subject, note_progress)
    except EarpanelError as error:
        this_attempt.update(state=Job.State.FAILED, error=str(error))
    except Exception:
        logger.exception("Job %s (%s) failed on attempt %s", job.pk, job.kind, job.attempts)
        this_attempt.update(state=Job.State.QUEUED)
    except BaseException:
        # Being told to stop is not the job's fault, so it costs no attempt.
        this_attempt.update(state=Job.State.QUEUED, attempts=job.attempts - 1)
        raise
    else:
        this_attempt.update(state=Job.State.DONE)


@contextmanager
def _heartbeat(job: Job, this_attempt: QuerySet[Job]) -> Iterator[None]:
    """Keep renewing the lease, and publish the progress, while the job runs."""
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            with suppress(OperationalError):  # a missed beat is made up for by the next
                this_attempt.update(
                    lease_until=timezone.now() + LEASE, steps_done=job.steps_done, steps=job.steps
                )
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def work(jobs: QuerySet[Job]) -> None:
    """Do `jobs` as they arrive, for ever."""
    while True:
        if job := claim(jobs):
            run(job)
        else:
            time.sleep(POLL_SECONDS)


def wait_for(job: Job, seconds: float) -> bool:
    """Give a worker that long to finish a job, and say whether it did."""
    deadline = time.monotonic() + seconds
    while job.unfinished and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS / 5)
        job.refresh_from_db()
    return not job.unfinished


def finish_one(job: Job, progress: Progress = unwatched) -> None:
    """Do a job here, or wait for the worker that has it, and bring `job` up to date."""
    job.refresh_from_db()
    while job.unfinished:
        if claimed := claim(Job.objects.filter(pk=job.pk)):
            run(claimed, progress)
        else:
            progress(job.steps_done, job.steps)
            time.sleep(POLL_SECONDS)
        job.refresh_from_db()


def finish_all(jobs: QuerySet[Job], progress: Progress = unwatched) -> None:
    """Do `jobs` on every core, sharing them with any worker, and return when none is left."""
    unfinished = jobs.filter(state__in=Job.UNFINISHED)
    total = unfinished.count()
    interrupted = threading.Event()

    def take_a_share() -> None:
        try:
            while not interrupted.is_set():
                if job := claim(jobs):
                    run(job)
                elif unfinished.exists():
                    time.sleep(POLL_SECONDS / 5)
                else:
                    return
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        shares = [pool.submit(take_a_share) for _ in range(min(total, settings.JOB_THREADS))]
        try:
            while wait(shares, timeout=POLL_SECONDS).not_done:
                progress(max(0, total - unfinished.count()), total)
        finally:
            interrupted.set()
    for share in shares:
        share.result()
    progress(total, total)
