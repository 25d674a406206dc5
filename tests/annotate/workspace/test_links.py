import pytest

from tests.annotate.cast import cast_of, content, logged

GROUPS = {
    "expert": {"access": "invite", "votes_per_clip": 1, "invite": ["Ana"]},
    "paid": {"votes_per_clip": 3, "recruiter": {"kind": "prolific", "completion_code": "C1"}},
}


@pytest.fixture
def cast(make_study):
    return cast_of(make_study(groups=GROUPS))


def links(person):
    return {link["invitee"]: link for link in person.api("get", "links/").json()["results"]}


def test_links_use_the_public_address_and_keep_a_recruiters_placeholder(cast, settings):
    settings.PUBLIC_URL = "https://lab.example"
    url = links(cast.editor)[""]["url"]
    assert url.startswith("https://lab.example/join/")
    assert url.endswith("/?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    assert url in cast.editor.page("links/").text


def test_links_that_only_this_computer_can_open_are_said_to_be_so(cast):
    assert "only on this computer" in cast.editor.page("links/", HTTP_HOST="localhost").text
    assert "only on this computer" not in cast.editor.page("links/").text


def test_personal_links_are_added_by_name(cast):
    cast.editor.page("links/add/", {"group": "expert", "invitees": "Ben\r\n\r\n Cy "})
    cast.owner.api("post", "links/", {"group": "expert", "invitee": "Di"})
    assert set(links(cast.editor)) == {"", "Ana", "Ben", "Cy", "Di"}
    assert logged(cast.study) == ["editor added 2 links to expert", "owner added 1 link to expert"]


def test_revoking_asks_first_and_a_new_address_resumes_the_same_rater(cast, listener):
    expert = listener(cast.study, "expert")
    expert.answer()
    path = f"links/{expert.link.pk}/"
    assert "their votes stay" in cast.editor.page(f"{path}revoke/").text
    assert not links(cast.editor)["Ana"]["revoked"]
    cast.editor.page(f"{path}revoke/", {})
    assert expert.client.get("/api/v1/trials/").status_code == 401
    assert expert.link.token not in cast.editor.api("post", f"{path}address/").json()["url"]
    assert listener(cast.study, "expert").reply["answered"] == 1


def test_the_qr_code_changes_with_its_link_and_is_not_for_viewers(cast):
    path = f"links/{links(cast.editor)['Ana']['id']}/"
    before = content(cast.editor.page(f"{path}qr.png"))
    assert before.startswith(b"\x89PNG")
    assert content(cast.editor.api("get", f"{path}qr.png")) == before
    cast.editor.page(f"{path}replace/", {})
    assert content(cast.editor.page(f"{path}qr.png")) != before
    assert cast.viewer.api("get", f"{path}qr.png").status_code == 403
    assert cast.viewer.api("get", "links/").status_code == 403
