"""Putting work in the queue and claiming it.

A job is claimed by a conditional update, so two workers never start the same attempt. Its lease
runs out if its worker dies, and then any worker may claim it again. A job may therefore run more
than once, and must give the same result if it does.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.jobs.models import Job

LEASE = timedelta(seconds=20)
MAX_ATTEMPTS = 3
GAVE_UP = f"The work stopped unexpectedly {MAX_ATTEMPTS} times. The server's log may say why."


def enqueue(kind: str, subject: int) -> Job:
    """Queue a job, unless the same one is already waiting."""
    with transaction.atomic():
        waiting = Job.objects.filter(kind=kind, subject=subject, state=Job.State.QUEUED).first()
        return waiting or Job.objects.create(kind=kind, subject=subject)


def enqueue_all(kind: str, subjects: Iterable[int]) -> list[Job]:
    return Job.objects.bulk_create(Job(kind=kind, subject=subject) for subject in subjects)


def queue_names() -> list[str]:
    return sorted({queue for queue, _ in settings.JOB_KINDS.values()})


def jobs_in(queues: Iterable[str]) -> QuerySet[Job]:
    kinds = [kind for kind, (queue, _) in settings.JOB_KINDS.items() if queue in queues]
    return Job.objects.filter(kind__in=kinds)


def claim(jobs: QuerySet[Job]) -> Job | None:
    """Take an abandoned job from among `jobs`, or else the oldest that is waiting."""
    while job := (
        jobs.filter(state=Job.State.RUNNING, lease_until__lt=timezone.now()).first()
        or jobs.filter(state=Job.State.QUEUED).first()
    ):
        unclaimed = Job.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts)
        if job.attempts >= MAX_ATTEMPTS:
            unclaimed.update(state=Job.State.FAILED, error=GAVE_UP)
            continue
        job.attempts += 1
        lease_until = timezone.now() + LEASE
        if unclaimed.update(
            state=Job.State.RUNNING, attempts=job.attempts, lease_until=lease_until
        ):
            return job
    return None
