import json

import pytest
from django.test import Client
from django.urls import get_resolver
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from annotate.workspace.api.schema import schema
from tests.annotate.cast import cast_of, content, do_jobs, logged, tone

GROUPS = {"expert": {"votes_per_clip": 1}, "volunteer": {"votes_per_clip": 3}}


@pytest.fixture(autouse=True)
def no_waiting(settings):
    settings.PAGE_PATIENCE_SECONDS = 0


@pytest.fixture
def voted(make_study, listener):
    """The expert finds two of four clips bad, and the volunteers one of those."""
    cast = cast_of(make_study(groups=GROUPS))
    for group, bad in [("expert", "01"), *[("volunteer", "0")] * 3]:
        rater = listener(cast.study, group)
        while rater.trials:
            rater.answer("bad" if rater.clips[0][-1] in bad else "good")
    return cast


def routes(patterns, prefix=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def test_the_schema_is_valid_and_has_every_route():
    validate_schema(schema())
    assert not GENERATOR_STATS
    served = [route for route in routes(get_resolver().url_patterns) if route.startswith("api/v1/")]
    assert len(schema()["paths"]) == len(served) - 1  # all but its own


def test_the_schema_needs_a_token_or_a_session(cast):
    assert "/api/v1/join/{token}/" in cast.viewer.api("get", "/schema/").json()["paths"]
    assert cast.viewer.page("/api/v1/schema/").status_code == 200
    assert Client().get("/api/v1/schema/").status_code == 401


def test_replies_are_as_the_schema_says(voted):
    voted.owner.api("post", "invitations/", {"role": "viewer"})
    voted.owner.api("post", "runs/", {"experiment": "compare"})
    voted.owner.api("post", "exports/", {"kind": "html"})
    voted.owner.api("post", "uploads/", form={"files": [tone("a.wav")], "more": "true"})
    described = json.loads(json.dumps(schema(), default=str), object_hook=with_null)
    tried = 0
    for path, operations in described["paths"].items():
        url, get = path.replace("{slug}", voted.study.slug), operations.get("get")
        if get and "{" not in url and get["security"] == [{"personalToken": []}]:
            reply = voted.owner.script.get(url)
            assert reply.status_code in (200, 202), url
            if shape := get["responses"][str(reply.status_code)]["content"].get("application/json"):
                Draft202012Validator(described | shape["schema"]).validate(reply.json())
                tried += 1
    assert tried >= 15


def with_null(shape):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a type."""
    return {"anyOf": [{"type": "null"}, shape]} if shape.get("nullable") is True else shape


def test_a_session_and_a_raters_key_are_no_tokens(cast, listener):
    assert cast.owner.page("/api/v1/studies/").status_code == 401
    assert listener(cast.study).client.get("/api/v1/studies/").status_code == 401
    assert cast.owner.api("get", "/trials/").status_code == 401


def test_lists_come_in_pages(cast):
    first = cast.viewer.api("get", "clips/?page_size=3").json()
    second = cast.viewer.script.get(first["next"]).json()
    assert (first["count"], second["next"]) == (4, None)
    clips = [row["clip"] for row in first["results"] + second["results"]]
    assert clips == [f"secret-{n}" for n in range(4)]


def test_results_are_promised_and_then_given_with_their_files(voted):
    waiting = voted.viewer.api("get", "results/")
    assert (waiting.status_code, waiting["Retry-After"]) == (202, "1")
    do_jobs("report")
    results = voted.viewer.api("get", "results/").json()
    assert results["sections"]["contingency"]["data"]["table"] == [[2, 0], [1, 1]]
    path = f"results/{results['id']}/tables/agreement/coefficients.csv"
    assert content(voted.viewer.api("get", path)) == content(voted.viewer.page(path))
    disputed = voted.viewer.api("get", "clips/?cell=1-0").json()["results"]
    assert [(c["clip"], c["labels"]) for c in disputed] == [
        ("secret-1", {"expert": "bad", "volunteer": "good"})
    ]
    assert voted.viewer.api("get", "results/?question=other").status_code == 404


def test_excluding_a_rater_is_logged_and_shows_in_the_votes(voted):
    (expert,) = voted.viewer.api("get", "raters/?search=expert").json()["results"]
    path = f"raters/{expert['id']}/exclusion/"
    assert voted.viewer.api("put", path, {"reason": "asleep"}).status_code == 403
    assert voted.editor.api("put", path, {"reason": "asleep"}).status_code == 204
    assert content(voted.viewer.api("get", "tables/votes.csv")).count(b"asleep") == 4
    voted.owner.api("delete", path)
    assert b"asleep" not in content(voted.viewer.api("get", "tables/votes.csv"))
    assert logged(voted.study)[0] == "editor excluded expert-1: asleep"


def test_tables_keep_their_pages_rules(voted):
    assert voted.viewer.api("get", "tables/approvals.csv").status_code == 403
    assert voted.viewer.api("get", "tables/descriptors.csv").status_code == 409
    as_csv = voted.viewer.script.get(
        "/api/v1/studies/tuning/tables/raters.csv", HTTP_ACCEPT="text/csv"
    )
    assert b"expert-1" in content(as_csv)


def test_runs_are_started_retrained_and_deleted(voted):
    asked = {"experiment": "train", "groups": ["expert"], "recipe": {"folds": 2}}
    run = voted.editor.api("post", "runs/", asked).json()
    assert voted.viewer.api("get", f"runs/{run['id']}/").status_code == 202
    again = voted.editor.api("post", f"runs/{run['id']}/again/", {}).json()
    assert (again["groups"], again["recipe"]["folds"]) == (["expert"], 2)
    voted.editor.api("delete", f"runs/{run['id']}/")
    assert [each["id"] for each in voted.viewer.api("get", "runs/").json()["results"]] == [
        again["id"]
    ]
    assert voted.editor.api("post", "runs/", asked | {"recipe": {"fold": 2}}).status_code == 400
    assert voted.editor.api("post", "runs/", asked | {"question": "other"}).status_code == 400


def test_the_advisor_opens_and_closes(cast):
    url = cast.viewer.api("get", "advisor/").json()["url"]
    assert Client().get(url).status_code == 404
    cast.editor.api("put", "advisor/", {"open": True, "run": None})
    assert Client().get(url).status_code == 200


def test_a_clip_is_measured_on_request_and_again_with_its_own_settings(make_study):
    cast = cast_of(make_study(clips=0))
    cast.editor.api("post", "uploads/", form={"files": [tone("a.wav")]})
    do_jobs("upload", "intake")
    path = f"clips/{cast.study.clips.get().pk}/"
    assert cast.viewer.api("get", path).status_code == 202
    do_jobs("inspect")
    sung = [
        midi for midi in cast.viewer.api("get", path).json()["drawing"]["contour"]["midi"] if midi
    ]
    assert sung[len(sung) // 2] == pytest.approx(57, abs=0.1)
    assert cast.editor.api("patch", path, {"pitch": {"min_hz": "low"}}).status_code == 400
    assert cast.editor.api("patch", path, {"pitch": {"min_hz": 300}}).status_code == 200
    assert cast.viewer.api("get", path).status_code == 202
