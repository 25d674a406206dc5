"""Many raters at once, through several web processes, on whichever database the suite uses."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests
from django.db import connection, transaction

from tests.operations.people import Rater, acknowledged_votes, stored_votes, write_study

VOTES_PER_CLIP = "SELECT COUNT(*) FROM listening_vote WHERE excluded = '' GROUP BY clip_id"


def test_64_raters_racing_give_exactly_the_72_votes_that_are_wanted(new_site, tmp_path):
    site = new_site()
    link = site.create(write_study(tmp_path, clips=8, votes_per_clip=9))["links"]["volunteer"]
    site.start("serve", "--processes", 3, "--no-workers")
    raters = [Rater(site.url, link) for _ in range(64)]
    together = threading.Barrier(len(raters))

    def race(rater):
        together.wait()
        rater.join().finish()

    with ThreadPoolExecutor(len(raters)) as pool:
        list(pool.map(race, raters))
    # Places that came free as others finished go to whoever asks again, as the page does.
    for rater in raters:
        if rater.standing["state"] == "waiting":
            rater.join().finish()

    assert site.rows(VOTES_PER_CLIP) == [(9,)] * 8
    assert stored_votes(site) == acknowledged_votes(raters)
    assert len(stored_votes(site)) == 72
    assert "ERROR" not in site.log


def test_killing_the_server_while_people_rate_loses_and_doubles_no_vote(new_site, tmp_path):
    site = new_site()
    link = site.create(write_study(tmp_path, clips=20, votes_per_clip=12))["links"]["volunteer"]
    raters = [Rater(site.url, link) for _ in range(12)]
    enough = threading.Event()

    def rate_until_cut_off(rater, kill_at):
        with suppress(requests.RequestException):
            rater.join()
            while rater.unsent or rater.standing["trials"]:
                rater.answer()
                if sum(len(each.acknowledged) for each in raters) >= kill_at:
                    enough.set()

    for kill_at in (40, 120):
        site.start("serve", "--no-workers")
        enough.clear()
        with ThreadPoolExecutor(len(raters)) as pool:
            rating = [pool.submit(rate_until_cut_off, rater, kill_at) for rater in raters]
            enough.wait(60)
            site.kill()
        assert not [each.exception() for each in rating if each.exception()]
        assert len(acknowledged_votes(raters)) >= kill_at
        assert set(acknowledged_votes(raters)) <= set(stored_votes(site))

    site.start("serve", "--no-workers")
    for rater in raters:
        rater.join().finish()
    assert stored_votes(site) == acknowledged_votes(raters)
    assert site.rows(VOTES_PER_CLIP) == [(12,)] * 20


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has one lock for all")
def test_a_writer_that_never_pauses_cannot_keep_another_out():
    writing, done = threading.Event(), threading.Event()

    def write_batches():
        for _ in range(500):
            with transaction.atomic():
                writing.set()
                time.sleep(0.01)
            if done.is_set():
                break
        connection.close()
        return done.is_set()

    with ThreadPoolExecutor() as pool:
        interrupted = pool.submit(write_batches)
        for _ in range(10):
            writing.clear()
            writing.wait(1)
            with transaction.atomic():
                pass
        done.set()
    assert interrupted.result()
