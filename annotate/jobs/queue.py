"""Putting work in the queue and claiming it.

A job is claimed by a conditional update, so two workers never start the same attempt. Its lease
runs out if its worker dies, and then any worker may claim it again. A job may therefore run more
than once, and must give the same result if it does.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotate import disk
from annotate.jobs.models import Job

MAX_ATTEMPTS = 3
GAVE_UP = f"The work stopped unexpectedly {MAX_ATTEMPTS} times. The server's log may say why."
STALLED_AFTER = timedelta(minutes=2)


def enqueue(kind: str, subject: int) -> Job:
    """Queue a job, unless the same one is already waiting."""
    with transaction.atomic():
        waiting = Job.objects.filter(kind=kind, subject=subject, state=Job.State.QUEUED).first()
        return waiting or enqueue_all(kind, [subject])[0]


def enqueue_all(kind: str, subjects: Iterable[int]) -> list[Job]:
    jobs = Job.objects.bulk_create(Job(kind=kind, subject=subject) for subject in subjects)
    if settings.REDIS_URL:
        from annotate.jobs.redis_queue import announce

        transaction.on_commit(lambda: announce(settings.JOB_KINDS[kind][0], len(jobs)))
    return jobs


def queue_names() -> list[str]:
    return sorted({queue for queue, _ in settings.JOB_KINDS.values()})


def jobs_in(queues: Iterable[str]) -> QuerySet[Job]:
    kinds = [kind for kind, (queue, _) in settings.JOB_KINDS.items() if queue in queues]
    return Job.objects.filter(kind__in=kinds)


def lease() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def claim(jobs: QuerySet[Job]) -> Job | None:
    """Take an abandoned job from among `jobs`, or else the oldest that is waiting."""
    while job := (
        jobs.filter(state=Job.State.RUNNING, lease_until__lt=timezone.now()).first()
        or _next_waiting(jobs)
    ):
        unclaimed = Job.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts)
        if job.attempts >= MAX_ATTEMPTS:
            change(unclaimed, state=Job.State.FAILED, error=GAVE_UP)
            continue
        job.attempts += 1
        if change(unclaimed, state=Job.State.RUNNING, attempts=job.attempts, lease_until=lease()):
            return job
    return None


@transaction.atomic
def change(jobs: QuerySet[Job], **values: object) -> int:
    """As a transaction, which on SQLite takes its turn among the other writers."""
    return jobs.update(**values)


def _next_waiting(jobs: QuerySet[Job]) -> Job | None:
    waiting = jobs.filter(state=Job.State.QUEUED)
    while (job := waiting.first()) and job.kind in settings.JOB_KINDS_IN_TURN:
        ahead = Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, pk__lt=job.pk)
        if not Job.objects.filter(ahead, kind=job.kind).exists():
            break
        waiting = waiting.exclude(kind=job.kind)
    return job


def retry_if_there_is_room(jobs: QuerySet[Job]) -> None:
    """Jobs that a full disk stopped get the attempts that they have left."""
    stopped = jobs.filter(state=Job.State.FAILED, error=disk.FULL, attempts__lt=MAX_ATTEMPTS)
    if stopped.exists() and disk.has_room():
        change(stopped, state=Job.State.QUEUED, error="")


def stalled_queues() -> list[str]:
    """Those in which work has long been waiting, and in which nobody is working."""
    now = timezone.now()
    waiting = Q(state__in=Job.UNFINISHED, created_at__lt=now - STALLED_AFTER)
    working = Q(state__in=(Job.State.RUNNING, Job.State.DONE), lease_until__gt=now)
    return [
        queue
        for queue in queue_names()
        if jobs_in([queue]).filter(waiting).exists()
        and not jobs_in([queue]).filter(working).exists()
    ]
