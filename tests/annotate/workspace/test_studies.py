import tomllib

import pytest

from annotate.studies.definition import definition_of
from annotate.studies.models import Study
from annotate.studies.ready_made import READY_MADE
from tests.annotate.cast import content, do_jobs, logged, tone


def test_the_list_shows_only_ones_own_studies(cast):
    assert "4 clips" in cast.viewer.page("/").text
    assert "Tuning" not in cast.outsider.page("/").text
    assert cast.outsider.api("get", "/studies/").json()["count"] == 0


@pytest.mark.parametrize("start", [*READY_MADE, "own"])
def test_whoever_starts_a_study_owns_a_draft(cast, start):
    form = {"start": start, "title": "Mine", "language": "es"}
    assert cast.outsider.page("/new/", form, follow=True).status_code == 200
    study = cast.outsider.api("get", "/studies/mine/").json()
    assert (study["role"], study["state"]) == ("owner", "draft")
    assert cast.owner.api("get", "/studies/mine/").status_code == 404


def test_a_faulty_definition_is_refused_with_its_place(cast):
    refusal = cast.owner.api("post", "/studies/", {"ready_made": "tuning", "titel": "x"})
    assert refusal.status_code == 400
    assert "Did you mean title?" in refusal.json()["detail"]
    assert cast.owner.api("post", "/studies/", [1]).status_code == 400
    assert Study.objects.count() == 1


def test_the_downloaded_study_file_makes_the_same_study(cast):
    written = tomllib.loads(content(cast.viewer.page("design/study-file/")).decode())
    slug = cast.viewer.api("post", "/studies/", written).json()["study"]
    assert definition_of(Study.objects.get(slug=slug)) == definition_of(cast.study)


def test_a_copy_has_the_clips_in_its_own_folder_and_no_votes(cast, listener):
    cast.study.clips.all().delete()
    cast.editor.api("post", "uploads/", form={"files": [tone("a.wav")]})
    do_jobs("upload", "intake")
    listener(cast.study).answer()
    cast.editor.page("design/copy/", {"title": "Again", "clips": "on"})
    do_jobs("upload")
    cast.owner.api("delete", "?confirm=tuning")
    do_jobs("erase", "intake")
    copy = Study.objects.get()
    assert (copy.title, copy.state, copy.groups.get().raters.count()) == ("Again", "draft", 0)
    assert copy.groups.get().tallies.get(offered=True).clip.name == "a"


def test_page_and_api_change_the_state_and_log_it(cast):
    cast.editor.page("state/", {"state": "paused"})
    assert cast.owner.api("patch", "", {"state": "closed"}).json()["state"] == "closed"
    assert logged(cast.study) == ["editor paused the study", "owner closed the study"]


def test_a_study_without_clips_cannot_open(cast):
    cast.owner.api("post", "/studies/", {"ready_made": "tuning", "title": "Empty"})
    refusal = cast.owner.api("patch", "/studies/empty/", {"state": "open"})
    assert "no clips" in refusal.json()["detail"]


def test_a_study_that_raters_joined_cannot_be_a_draft_again(cast, listener):
    listener(cast.study)
    assert "Pause it instead" in cast.owner.page("state/", {"state": "draft"}).text


def test_deleting_says_what_will_go_and_needs_the_name(cast, listener):
    listener(cast.study).finish()
    assert "4 votes by 1 rater" in cast.owner.page("design/delete/").text
    assert "4 votes by 1 rater" in cast.owner.api("delete").json()["detail"]
    assert cast.owner.page("design/delete/", {"confirmation": "yes"}).status_code == 400
    assert cast.editor.api("delete", "?confirm=tuning").status_code == 403
    assert cast.owner.page().status_code == 200
    cast.owner.page("design/delete/", {"confirmation": "tuning"})
    assert cast.owner.page().status_code == 404


@pytest.mark.parametrize(
    ("path", "least"),
    [
        *((path, "viewer") for path in ("", "design/", "team/")),
        *((path, "editor") for path in ("files/", "links/", "check/", "design/copy/")),
        ("design/delete/", "owner"),
    ],
)
def test_each_page_needs_its_role(cast, path, least):
    roles = ["viewer", "editor", "owner"]
    statuses = [getattr(cast, role).page(path).status_code for role in roles]
    assert statuses == [403 if n < roles.index(least) else 200 for n in range(3)]
    assert cast.outsider.page(path).status_code == 404


def test_a_viewer_changes_nothing(cast):
    assert cast.viewer.page("state/", {"state": "closed"}).status_code == 403
    assert cast.viewer.page("design/texts/", {"title": "Mine"}).status_code == 403
    assert cast.viewer.api("patch", "definition/", {"title": "Mine"}).status_code == 403
    assert cast.viewer.api("post", "uploads/", form={"files": [tone("a.wav")]}).status_code == 403


def test_a_preview_opens_the_raters_page_and_enrols_nobody(cast):
    page = cast.viewer.page("preview/", follow=True)
    assert page.request["PATH_INFO"].startswith("/preview/")
    assert page.status_code == 200
    assert not cast.study.groups.get().raters.exists()
