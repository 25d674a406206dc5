import errno
import time
from collections import Counter

import pytest

from analysis.errors import EarpanelError
from annotate import disk
from annotate.bucket import BucketError
from annotate.jobs.models import Job
from annotate.jobs.queue import (
    GAVE_UP,
    claim,
    enqueue,
    enqueue_all,
    jobs_in,
    retry_if_there_is_room,
)
from annotate.jobs.running import finish_all, finish_one, run

FINE, BAD_INPUT, BUG, STOPPED, NO_ROOM, OUTAGE = -1, -2, -3, -4, -5, -6
runs = Counter()


def handler(subject, progress):
    runs[subject] += 1
    progress(1, 2)
    faults = {BAD_INPUT: EarpanelError("a.wav: empty"), BUG: KeyError(), STOPPED: SystemExit()}
    faults |= {NO_ROOM: OSError(errno.ENOSPC, "No space left on device"), OUTAGE: BucketError()}
    if subject in faults:
        raise faults[subject]


@pytest.fixture(autouse=True)
def kinds(settings, db):
    runs.clear()
    path = f"{__name__}.handler"
    settings.JOB_KINDS = {"short": ("quick", path), "long": ("slow", path)}


def finished(subject):
    job = enqueue("short", subject)
    finish_one(job)
    return job.state, job.error, runs[subject]


def test_bad_input_fails_at_once_with_its_cause():
    assert finished(BAD_INPUT) == ("failed", "a.wav: empty", 1)


def test_a_fault_is_tried_three_times():
    assert finished(BUG) == ("failed", GAVE_UP, 3)


def test_being_stopped_costs_no_attempt():
    enqueue("short", STOPPED)
    with pytest.raises(SystemExit):
        run(claim(Job.objects.all()))
    assert Job.objects.values_list("state", "attempts").get() == ("queued", 0)


def test_a_dead_workers_job_is_claimed_again_once_its_lease_runs_out(wait):
    job = enqueue("short", FINE)
    assert claim(Job.objects.all()) == job
    assert claim(Job.objects.all()) is None
    wait(minutes=1)
    finish_one(job)
    assert (job.state, job.attempts) == ("done", 2)


def test_the_same_job_waits_only_once():
    assert enqueue("short", FINE) == enqueue("short", FINE)


def test_a_queue_holds_only_its_own_kinds():
    enqueue("long", FINE)
    assert claim(jobs_in(["quick"])) is None


@pytest.mark.django_db(transaction=True)
def test_threads_share_jobs_and_do_each_once(settings):
    settings.JOB_THREADS = 4
    enqueue_all("short", range(40))
    reports = []
    finish_all(Job.objects.all(), lambda *steps: reports.append(steps))
    assert runs == Counter(range(40))
    assert reports[-1] == (40, 40)


def test_a_full_disk_is_named_and_the_job_runs_again_once_there_is_room(monkeypatch):
    job = enqueue("short", NO_ROOM)
    with pytest.raises(OSError, match="No space"):
        finish_one(job)
    jobs = Job.objects.values_list("state", "error")
    with monkeypatch.context() as patch:
        patch.setattr(disk, "RESERVE_BYTES", 2**60)
        retry_if_there_is_room(Job.objects.all())
    assert jobs.get() == ("failed", disk.FULL)
    retry_if_there_is_room(Job.objects.all())
    assert jobs.get() == ("queued", "")


def test_a_buckets_outage_costs_no_attempt():
    with pytest.raises(BucketError):
        finish_one(enqueue("short", OUTAGE))
    assert Job.objects.values_list("state", "attempts").get() == ("queued", 0)


def test_jobs_that_take_turns_start_in_order_and_hold_up_no_others(settings):
    settings.JOB_KINDS_IN_TURN = ["long"]
    first, second, other = enqueue("long", 1), enqueue("long", 2), enqueue("short", 3)
    assert claim(Job.objects.filter(pk=second.pk)) is None
    claimed = [claim(Job.objects.all()) for _ in range(3)]
    assert claimed == [first, other, None]
    run(claimed[0])
    assert claim(Job.objects.all()) == second


@pytest.mark.django_db(transaction=True)
def test_a_worker_that_lost_its_job_to_another_stops(settings, monkeypatch):
    monkeypatch.setattr("annotate.jobs.running.HEARTBEAT_SECONDS", 0.01)
    settings.JOB_KINDS = {"long": ("slow", f"{__name__}.lose_the_lease")}
    enqueue("long", FINE)
    run(claim(Job.objects.all()))
    assert runs["to the end"] == 0
    assert Job.objects.values_list("state", "attempts").get() == ("running", 2)


def lose_the_lease(subject, progress):
    Job.objects.update(attempts=2)
    for step in range(3000):
        progress(step, 3000)
        time.sleep(0.01)
    runs["to the end"] += 1
