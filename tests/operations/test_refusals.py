"""Requests that are too large, a full disk, and a database or a bucket that has gone."""

import errno
import logging

import pytest
from django.db import OperationalError, connection
from django.test import Client

from annotate import disk
from annotate.jobs.models import Job
from annotate.jobs.queue import enqueue
from annotate.listening.models import Vote
from annotate.operations.logs import TokenFreeFormatter

MB = 2**20


class Unread:
    def read(self, *size):
        raise AssertionError("the body was read")

    readline = read


def claim_to_send(client, url, size, content_type):
    sent = {"CONTENT_LENGTH": str(size), "CONTENT_TYPE": content_type, "wsgi.input": Unread()}
    return client.generic("POST", url, **sent)


def fail_with(error):
    def fail(*arguments, **keywords):
        raise error

    return fail


@pytest.fixture
def rater(make_study, listener):
    rater = listener(make_study())
    rater.client.raise_request_exception = False
    return rater


def vote(rater):
    return rater.put(rater.trials[0], {"answers": {"tuning": "good"}})


def test_a_huge_json_body_is_refused_unread(client):
    response = claim_to_send(client, "/api/v1/join/abc/", 5 * MB, "application/json")
    assert response.status_code == 413
    assert response.json()["detail"] == "A request without files may be 4 MB, and this is 5.0 MB."


def test_a_huge_upload_is_refused_unread(owner):
    response = claim_to_send(owner, "/", 5000 * MB, "multipart/form-data; boundary=x")
    assert response.status_code == 413
    assert "An upload may be 4,096 MB" in response.text


def test_a_stranger_cannot_fill_the_disk_through_a_form(db):
    stranger = Client(enforce_csrf_checks=True)
    stranger.cookies["csrftoken"] = "x" * 32
    response = claim_to_send(stranger, "/sign-in/", 50 * MB, "multipart/form-data; boundary=x")
    assert response.status_code == 413


def test_an_upload_may_not_take_the_room_that_votes_need(owner, monkeypatch):
    monkeypatch.setattr(disk, "RESERVE_BYTES", 2**60)
    response = claim_to_send(owner, "/", 50 * MB, "multipart/form-data; boundary=x")
    assert response.status_code == 507
    assert "too full to take in 50 MB" in response.text


def test_a_body_of_unstated_size_is_not_taken_for_an_empty_one(client):
    response = client.generic("POST", "/api/v1/join/abc/", HTTP_TRANSFER_ENCODING="chunked")
    assert response.status_code == 411


def test_json_nested_beyond_reason_is_bad_input(rater):
    assert rater.put(rater.trials[0], "[" * 100_000).status_code == 400


@pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite can be told to have no room")
def test_a_vote_on_a_full_disk_is_not_acknowledged_and_can_be_sent_again(make_study, listener):
    rater = listener(make_study(questions=[{"name": "why", "prompt": "Why?", "kind": "text"}]))
    rater.client.raise_request_exception = False
    answer = {"answers": {"why": "é" * 4000}}
    database = connection.connection
    database.execute("PRAGMA max_page_count = 1")  # which means no more than it has
    try:
        response = rater.put(rater.trials[0], answer)
    finally:
        database.execute("PRAGMA max_page_count = 1000000000")
    assert (response.status_code, response.json()) == (507, {"detail": disk.FULL})


def test_a_page_says_that_the_disk_is_full(owner, monkeypatch):
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr("django.db.models.QuerySet._fetch_all", fail_with(full))
    owner.raise_request_exception = False
    response = owner.get("/")
    assert response.status_code == 507
    assert "<h1>The disk is full</h1>" in response.text


def test_a_lost_database_asks_the_rater_to_try_again(rater, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("annotate.listening.sql.rows", fail_with(OperationalError("gone")))
        response = vote(rater)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert not Vote.objects.exists()
    assert vote(rater).status_code == 200


def test_the_log_names_a_fault_and_its_route_but_no_token(rater, monkeypatch, caplog):
    caplog.handler.setFormatter(TokenFreeFormatter())
    monkeypatch.setattr("annotate.listening.sql.rows", fail_with(KeyError(rater.key)))
    with caplog.at_level(logging.INFO, "annotate"):
        assert vote(rater).status_code == 500
    assert "Internal Server Error: /api/v1/trials/<slug:token>/" in caplog.text
    assert "PUT /api/v1/trials/<slug:token>/ 500 in" in caplog.text
    assert "KeyError: '[token]'" in caplog.text
    assert rater.trials[0] not in caplog.text


def test_an_unknown_host_name_is_told_the_setting(client):
    response = client.get("/sign-in/", HTTP_HOST="elsewhere.example")
    assert response.status_code == 400
    assert "EARPANEL_HOSTS" in response.text


def test_health_tells_what_is_wrong(db, client, wait, monkeypatch):
    def health():
        response = client.get("/health/")
        faults = [name for name, works in response.json().items() if not works]
        return response.status_code, response.json()["status"], faults

    enqueue("intake", 1)
    assert health() == (200, "ok", [])
    wait(minutes=3)
    assert health() == (200, "degraded", ["workers"])
    monkeypatch.setattr(disk, "RESERVE_BYTES", 2**60)
    assert health() == (200, "degraded", ["disk", "workers"])
    monkeypatch.setattr(Job.objects, "exists", fail_with(OperationalError("gone")))
    assert health() == (503, "down", ["database", "disk", "workers"])
