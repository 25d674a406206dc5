"""Doing jobs: for ever in a worker, or until they are finished in a command."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched
from annotate import bucket, disk
from annotate.jobs.models import Job
from annotate.jobs.queue import change, claim, lease, retry_if_there_is_room

HEARTBEAT_SECONDS = 1.0
POLL_SECONDS = 0.25

logger = logging.getLogger(__name__)


class SupersededError(Exception):
    """The lease ran out, and another worker now has the job."""


def run(job: Job, progress: Progress = unwatched) -> None:
    """Do a claimed job. Bad input fails it at once; any other fault earns another attempt.

    A full disk or a bucket's outage is raised again, since other work would fare no better.
    """
    this_attempt = Job.objects.filter(pk=job.pk, attempts=job.attempts)
    superseded, start = threading.Event(), time.monotonic()

    def note_progress(done: int, total: int) -> None:
        if superseded.is_set():
            raise SupersededError
        job.steps_done, job.steps = done, total
        progress(done, total)

    try:
        with _heartbeat(job, this_attempt, superseded):
            import_string(settings.JOB_KINDS[job.kind][1])(job.subject, note_progress)
    except Exception as error:
        if disk.is_full(error):
            change(this_attempt, state=Job.State.FAILED, error=disk.FULL)
            raise
        if bucket.failed(error):
            _put_back(job, this_attempt)
            raise
        if isinstance(error, EarpanelError):
            change(this_attempt, state=Job.State.FAILED, error=_storable(str(error)))
        else:
            logger.exception("Job %s (%s) failed on attempt %s", job.pk, job.kind, job.attempts)
            change(this_attempt, state=Job.State.QUEUED)
    except BaseException:
        _put_back(job, this_attempt)
        raise
    else:
        change(this_attempt, state=Job.State.DONE)
        logger.info("Job %s (%s) done in %.1f s", job.pk, job.kind, time.monotonic() - start)


def _put_back(job: Job, this_attempt: QuerySet[Job]) -> None:
    """Neither an outage nor being told to stop is the job's fault, so it costs no attempt."""
    change(this_attempt, state=Job.State.QUEUED, attempts=job.attempts - 1)


def _storable(message: str) -> str:
    """A message may quote a user's bytes, which the database would refuse."""
    return message.encode(errors="replace").decode().replace("\0", "?")


@contextmanager
def _heartbeat(
    job: Job, this_attempt: QuerySet[Job], superseded: threading.Event
) -> Iterator[None]:
    """Keep renewing the lease, and publish the progress, while the job runs."""
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            steps = {"steps_done": job.steps_done, "steps": job.steps}
            try:
                renewed = change(this_attempt, lease_until=lease(), **steps)
                if not renewed and Job.objects.filter(pk=job.pk).exists():
                    superseded.set()
            except DatabaseFault:
                connection.close()  # a missed beat is made up for by the next
        connection.close()

    if not connection.in_atomic_block:  # another thread could only wait for that transaction
        threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def work_off(jobs: QuerySet[Job]) -> None:
    """Do `jobs` until none can be claimed. A full disk or an outage is waited out."""
    try:
        while job := claim(jobs):
            run(job)
    except Exception as error:
        if not (disk.is_full(error) or bucket.failed(error) or isinstance(error, DatabaseFault)):
            raise
        logger.error("The work must wait: %s", disk.FULL if disk.is_full(error) else error)
        connection.close()
        time.sleep(settings.JOB_LEASE_SECONDS / 6)


def work(jobs: QuerySet[Job], idle: Callable[[], None] = lambda: time.sleep(POLL_SECONDS)) -> None:
    """Do `jobs` as they arrive, for ever. `idle` returns when there may be new ones."""
    next_retry = 0.0
    while True:
        if time.monotonic() > next_retry:
            next_retry = time.monotonic() + 2 * settings.JOB_LEASE_SECONDS
            with suppress(DatabaseFault):
                retry_if_there_is_room(jobs)
        work_off(jobs)
        idle()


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
            interrupted.set()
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
