import re

from django.contrib.auth.models import User
from django.test import Client

from annotate.teams.models import Role
from tests.annotate.cast import PASSWORD, logged


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def invitation(person, role="editor"):
    return person.api("post", "invitations/", {"role": role, "note": "Ben"}).json()["url"]


def roles(study):
    return {member.user.username: member.role for member in study.members.all()}


def test_an_invitation_makes_one_account_with_its_role(cast):
    cast.owner.page("team/invite/", {"role": Role.EDITOR.value, "note": "Ben"})
    url = re.search(r"/invitation/\w+/", cast.owner.page("team/").text)[0]
    assert url not in cast.editor.page("team/").text
    assert Client().post(url, account("ben"), follow=True).status_code == 200
    assert Client().post(url, account("eve")).status_code == 404
    assert roles(cast.study)["ben"] == Role.EDITOR
    assert not User.objects.filter(username="eve").exists()
    assert not User.objects.filter(is_superuser=True).exists()
    assert logged(cast.study)[-1] == "ben joined as an editor, invited by owner"


def test_someone_with_an_account_joins_with_it_but_not_by_looking(cast):
    url = invitation(cast.owner)
    assert "Join as outsider" in cast.outsider.browser.get(url).text
    assert cast.outsider.page().status_code == 404
    cast.outsider.browser.post(url)
    assert cast.outsider.page("files/").status_code == 200


def test_an_owner_who_tries_an_invitation_neither_spends_it_nor_steps_down(cast):
    url = invitation(cast.owner)
    cast.owner.browser.post(url)
    assert roles(cast.study)["owner"] == Role.OWNER
    assert Client().get(url).status_code == 200


def test_a_taken_name_leaves_the_invitation_usable(cast):
    url = invitation(cast.owner)
    assert "already exists" in Client().post(url, account("Viewer")).text
    assert Client().get(url).status_code == 200


def test_an_invitation_ends_when_withdrawn_or_old(cast, wait):
    withdrawn, old = invitation(cast.owner), invitation(cast.owner)
    cast.owner.page(f"team/invitations/{cast.study.invitations.first().pk}/withdraw/", {})
    assert [Client().get(url).status_code for url in (withdrawn, old)] == [404, 200]
    wait(days=15)
    assert Client().get(old).status_code == 404


def test_a_removed_owner_cannot_return_by_their_own_invitation(cast):
    url = invitation(cast.owner, "owner")
    cast.owner.api("patch", f"members/{cast.editor.member.pk}/", {"role": "owner"})
    cast.editor.page(f"team/{cast.owner.member.pk}/remove/", {})
    assert cast.owner.browser.post(url).status_code == 404
    assert cast.owner.api("get").status_code == 404


def test_only_owners_manage_the_team_but_anyone_may_leave(cast):
    own, other = (f"members/{person.member.pk}/" for person in (cast.editor, cast.viewer))
    assert cast.editor.api("post", "invitations/", {"role": "viewer"}).status_code == 403
    assert cast.editor.api("patch", own, {"role": "owner"}).status_code == 403
    assert cast.editor.page(f"team/{cast.editor.member.pk}/role/", {"role": 3}).status_code == 403
    assert cast.editor.api("delete", other).status_code == 403
    assert cast.viewer.api("delete", other).status_code == 204
    assert logged(cast.study) == ["viewer left the team"]


def test_a_study_keeps_its_last_owner(cast):
    number = cast.owner.member.pk
    assert "only owner" in cast.owner.page(f"team/{number}/role/", {"role": 1}).text
    assert "only owner" in cast.owner.api("delete", f"members/{number}/").json()["detail"]
    assert roles(cast.study)["owner"] == Role.OWNER
