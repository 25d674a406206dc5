import re

from django.contrib.auth import authenticate
from django.test import Client

from annotate.teams.models import Role
from tests.annotate.cast import PASSWORD, logged

NEW = "quite another phrase"
FORM = {"new_password1": NEW, "new_password2": NEW}


def ask(issuer, person):
    return issuer.api("post", f"members/{person.member.pk}/reset/")


def link_in(text):
    return re.search(r"/reset/\w{32}/", text)[0]


def test_the_link_sets_the_password_once_and_ends_sessions_and_tokens(cast):
    url = link_in(cast.owner.page(f"team/{cast.viewer.member.pk}/reset/", {}).text)
    assert authenticate(username="viewer", password=PASSWORD)
    Client().post(url, FORM)
    assert authenticate(username="viewer", password=NEW)
    assert Client().post(url, FORM).status_code == 404
    assert cast.viewer.page().status_code == 302
    assert cast.viewer.api("get").status_code == 401
    assert logged(cast.study) == ["owner made a link to reset the password of viewer"]


def test_an_owner_cannot_take_over_an_account_that_has_other_studies(cast, make_study):
    url, other = ask(cast.owner, cast.viewer).json()["url"], make_study()
    other.members.create(user=cast.viewer.user, role=Role.VIEWER)
    mine = other.members.create(user=cast.owner.user, role=Role.EDITOR)
    assert ask(cast.owner, cast.viewer).status_code == 403
    assert Client().post(url, FORM).status_code == 404
    other.members.filter(pk=mine.pk).update(role=Role.OWNER)
    assert ask(cast.owner, cast.viewer).status_code == 201


def test_nobody_resets_their_own_password_or_that_of_the_sites_owner(cast):
    cast.viewer.user.is_superuser = True
    cast.viewer.user.save()
    assert ask(cast.owner, cast.viewer).status_code == 403
    assert ask(cast.owner, cast.owner).status_code == 403
    assert ask(cast.editor, cast.owner).status_code == 403


def test_a_link_expires_and_is_replaced_by_the_next(cast, wait):
    first, second = (ask(cast.owner, cast.viewer).json()["url"] for _ in range(2))
    assert [Client().get(url).status_code for url in (first, second)] == [404, 200]
    wait(days=3)
    assert Client().get(second).status_code == 404


def test_the_sites_owner_resets_and_locks_any_account(cast):
    path = f"/account/others/{cast.outsider.user.pk}/"
    assert cast.owner.page(f"{path}reset/", {}).status_code == 403
    cast.owner.user.is_superuser = True
    cast.owner.user.save()
    assert Client().get(link_in(cast.owner.page(f"{path}reset/", {}).text)).status_code == 200
    cast.owner.page(f"{path}lock/", {})
    assert cast.outsider.page("/").status_code == 302
    assert cast.outsider.api("get", "/studies/").status_code == 401


def test_the_command_prints_a_link(cast, earpanel, monkeypatch):
    monkeypatch.setattr("annotate.cli.commands.password.open_site", lambda: None)
    Client().post(link_in(earpanel("password", "Owner").stdout), FORM)
    assert authenticate(username="owner", password=NEW)
    assert "This site has: editor, outsider" in earpanel("password", "nobody").stderr
