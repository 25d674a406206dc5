import pytest
from django.contrib.auth.models import User

from annotate.accounts.owner import setup_path

pytestmark = pytest.mark.django_db


def form(name, password="a long phrase of mine"):
    return {"username": name, "password1": password, "password2": password}


def test_the_link_creates_the_owner_and_signs_them_in(client):
    response = client.post(setup_path(), form("ana"), follow=True)
    assert response.request["PATH_INFO"] == "/"
    assert User.objects.get().is_superuser


def test_the_link_works_once(client):
    link = setup_path()
    client.post(link, form("ana"))
    client.logout()
    client.post(link, form("ben"))
    assert [user.username for user in User.objects.all()] == ["ana"]


def test_a_guessed_link_creates_nobody(client):
    assert client.post(f"/setup/{'0' * 32}/", form("eve")).status_code == 404
    assert not User.objects.exists()


def test_a_common_password_is_refused(client):
    assert "too common" in client.post(setup_path(), form("ana", "password123")).text
    assert not User.objects.exists()


def test_the_sign_in_page_does_not_give_the_link_away(client):
    assert setup_path() not in client.get("/", follow=True).text
