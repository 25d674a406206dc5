from ipaddress import ip_network

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory

from annotate.operations.clients import client_of
from annotate.operations.models import Counter
from annotate.operations.rates import FAILURES_OF_ONE
from annotate.results.advisor import configure

CLASSROOM, ELSEWHERE = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def sign_in(db, client, django_user_model):
    for name in ("ana", "ben"):
        django_user_model.objects.create_user(name, password="right")

    def attempt(name, password, address=CLASSROOM, **headers):
        form = {"username": name, "password": password}
        client.cookies.clear()
        return client.post("/sign-in/", form, REMOTE_ADDR=address, headers=headers)

    return attempt


@pytest.fixture
def join(client):
    def attempt(study, address=CLASSROOM, token=None):
        url = f"/api/v1/join/{token or study.groups.get().links.get().token}/"
        return client.post(url, {"consent": True}, "application/json", REMOTE_ADDR=address)

    return attempt


def test_guessing_a_password_is_stopped_for_ten_minutes(sign_in, wait):
    assert {sign_in("ana", "wrong").status_code for _ in range(FAILURES_OF_ONE)} == {200}
    refused = sign_in(" ANA ", "right")
    assert refused.status_code == 429
    assert 590 < int(refused["Retry-After"]) <= 600
    assert "too many wrong passwords" in refused.text
    wait(minutes=10)
    assert sign_in("ana", "right").status_code == 302


def test_one_persons_failures_lock_out_nobody_else(sign_in, monkeypatch):
    monkeypatch.setattr("annotate.operations.rates.FAILURES_OF_MANY", FAILURES_OF_ONE + 1)
    for _ in range(2 * FAILURES_OF_ONE):
        sign_in("ana", "wrong")
    assert sign_in("ben", "right").status_code == 302
    assert sign_in("ana", "right", ELSEWHERE).status_code == 302


def test_trying_many_names_or_from_many_addresses_is_stopped_too(sign_in, monkeypatch):
    monkeypatch.setattr("annotate.operations.rates.FAILURES_OF_MANY", 3)
    assert [sign_in(name, "wrong").status_code for name in "wxyz"] == [200, 200, 200, 429]
    tries = [sign_in("ben", "wrong", f"198.51.100.{n}").status_code for n in range(4)]
    assert tries == [200, 200, 200, 429]


def test_right_passwords_are_not_counted(sign_in):
    assert {sign_in("ana", "right").status_code for _ in range(FAILURES_OF_ONE + 1)} == {302}


def test_a_made_up_forwarding_header_does_not_help(sign_in):
    for n in range(FAILURES_OF_ONE):
        sign_in("ana", "wrong", x_forwarded_for=f"198.51.100.{n}")
    assert sign_in("ana", "wrong", x_forwarded_for="198.51.100.99").status_code == 429


def test_endless_joining_is_stopped_for_that_address_and_link_only(make_study, join, settings):
    settings.MOST_JOINS = 3
    study, other = make_study(), make_study()
    for _ in range(5):
        assert join(study, token="mistyped").status_code == 404
    assert [join(study).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert "too many people joining" in join(study).json()["detail"]
    assert join(study, ELSEWHERE).status_code == join(other).status_code == 200


def test_the_advisor_is_limited_by_address_and_leaves_threads_for_raters(
    make_study, client, settings, monkeypatch
):
    settings.MOST_ADVICE, settings.WEB_THREADS = 3, 2
    url = f"/api/v1/advisor/{configure(make_study(), run=None, open=True).token}/"
    meanwhile = []

    def ask(address):
        take = {"take": SimpleUploadedFile("take.wav", b"sung")}
        return client.post(url, take, REMOTE_ADDR=address)

    def advise_on(*arguments, **keywords):
        meanwhile.append(ask(ELSEWHERE))
        return {}

    monkeypatch.setattr("annotate.workspace.pages.advisor.advise_on", advise_on)
    assert [ask(CLASSROOM).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert [(each.status_code, "busy" in each.text) for each in meanwhile] == [(429, True)] * 3
    assert ask(ELSEWHERE).status_code == 200


def test_counters_name_nobody_and_go_when_their_time_is_up(sign_in, wait):
    sign_in("ana", "wrong")
    first = set(Counter.objects.values_list("key", flat=True))
    assert first
    assert not any(CLASSROOM in key or "ana" in key for key in first)
    wait(minutes=11)
    sign_in("ben", "wrong", ELSEWHERE)
    assert not Counter.objects.filter(key__in=first).exists()


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("127.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("::ffff:127.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "203.0.113.5, 198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "203.0.113.5, 198.51.100.7, 10.0.0.3", "198.51.100.7"),
        ("127.0.0.1", "nonsense", "127.0.0.1"),
        ("2001:db8::1:2", "", "2001:db8::/64"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_not_our_proxy(settings, peer, forwarded, client):
    settings.PROXIES = [ip_network("127.0.0.1"), ip_network("10.0.0.0/24")]
    request = RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert client_of(request) == client
