from collections import Counter

import pytest

from analysis.errors import EarpanelError
from annotate.jobs.models import Job
from annotate.jobs.queue import GAVE_UP, claim, enqueue, enqueue_all, jobs_in
from annotate.jobs.running import finish_all, finish_one, run

FINE, BAD_INPUT, BUG, STOPPED = -1, -2, -3, -4
runs = Counter()


def handler(subject, progress):
    runs[subject] += 1
    progress(1, 2)
    faults = {BAD_INPUT: EarpanelError("a.wav: empty"), BUG: KeyError(), STOPPED: SystemExit()}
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
