"""Every route, by every method, as everyone who might try it."""

import io
from copy import deepcopy

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve, reverse

from annotate.accounts.tokens import issue_token
from annotate.archive.models import Upload
from annotate.jobs.running import finish_one
from annotate.listening.models import Slot
from annotate.listening.steps import headphone_sounds
from annotate.results import inspecting, records, reports, training
from annotate.results.advisor import advisor_of
from annotate.results.viewpoint import Viewpoint
from annotate.security import CONTENT_POLICY, new_token
from annotate.studies.storage import store
from annotate.teams.models import Role
from annotate.teams.resets import issue_reset
from annotate.workspace.pages.progress import job_ticket
from tests.choir_study import choir, no_figures, work  # noqa: F401
from tests.operations.routes import ANYONE, BODIES, EXCEPTIONS, ROUTES

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
ROLES = {
    "owner": Role.OWNER,
    "editor": Role.EDITOR,
    "viewer": Role.VIEWER,
    "colleague": Role.VIEWER,
}


def routes(patterns=None, blanks=frozenset()):
    """Each route's name, with the blanks in its address."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        own = blanks | each.pattern.regex.groupindex.keys()
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, own)
        else:
            yield each.name, own


def test_every_route_has_a_rule():
    assert sorted(str(name) for name, _ in routes()) == sorted(ROUTES)


class Walk:
    """A study that has one of everything, and a browser for each person of the cast."""

    def __init__(self, study, elsewhere, listener):
        self.study, self.elsewhere = study, elsewhere
        self.users = {name: User.objects.create_user(name) for name in [*ROLES, "outsider"]}
        self.users["site owner"] = User.objects.create_superuser("site owner")
        for name, role in ROLES.items():
            study.members.create(user=self.users[name], role=role)
        elsewhere.members.create(user=self.users["outsider"], role=Role.OWNER)
        self.rater = self._rater(listener)
        self.clients = {"stranger": Client(), "rater": self.rater.client}
        for name, user in self.users.items():
            self.clients[name] = Client(
                headers={"Authorization": f"Bearer {issue_token(user, '')}"}
            )
            self.clients[name].force_login(user)
        self.things = self._things() | self._results()

    def _rater(self, listener):
        clips = self.study.clips.order_by("pk")
        clips.update(image=store(io.BytesIO(b"image"), folder="walk", suffix=".webp"))
        finish_one(clips.first().intake)
        return listener(self.study)

    def _things(self):
        study, owner, colleague = self.study, self.users["owner"], self.users["colleague"]
        link = self.rater.link
        invitation = study.invitations.create(sender=owner, role=Role.VIEWER)
        preview = self.clients["owner"].get(reverse("start-preview", args=[study.slug])).url
        stored = store(io.BytesIO(b"report"), folder="walk", suffix=".html")
        return {
            "guess": new_token(),
            "link": link.pk,
            "link token": link.token,
            "rater": self.rater.row.pk,
            "trial token": self.rater.trials[0],
            "slot token": Slot.objects.get(trial__token=self.rater.trials[0]).token,
            "headphone sound": headphone_sounds(self.rater.row)[0],
            "invitation": invitation.pk,
            "invitation token": invitation.token,
            "reset token": issue_reset(colleague, by=None).split("/")[2],
            "closed advisor": advisor_of(study).token,
            "preview token": preview.split("/")[2],
            "upload": Upload.objects.create(study=study, sender=owner, files=[]).pk,
            "token": owner.tokens.get().pk,
            "colleague": colleague.pk,
            "member": colleague.memberships.get().pk,
            "export": study.exports.create(kind="html", stored=stored).pk,
        }

    def _results(self):
        question = self.study.questions.get()
        clip = self.study.clips.exclude(playable="").get()
        recipe = {"folds": 2, "repeats": 1, "descriptors": ["tuning"]}
        run = training.start(question, "evaluate", groups=["expert"], recipe=recipe)
        inspecting.inspection_of(clip)
        work("train", "inspect")
        report = reports.current_report(question, Viewpoint())
        run.refresh_from_db()
        clip.inspection.refresh_from_db()
        self.query = f"?name={clip.name}&ticket={job_ticket(self.study, run.job)}"
        return {
            "clip": clip.pk,
            "clip figure": next(iter(clip.inspection.figures)),
            "report": report.pk,
            "report figure": next(iter(report.figures)),
            "run": run.pk,
            "run table": records.read_record(run.result)["tables"][0]["name"],
            "run figure": run.figures[0]["name"],
            "job": run.job_id,
        }

    def address(self, name, blanks, **instead):
        given = {blank: self.things.get(key, key) for blank, key in ROUTES[name].blanks.items()}
        if "slug" in blanks:
            given["slug"] = self.study.slug
        return reverse(name, kwargs=given | instead) + self.query

    def outcome(self, person, method, address):
        """Whatever the request did is undone."""
        client, route = self.clients[person], resolve(address.split("?")[0]).url_name
        cookies, client.raise_request_exception = deepcopy(client.cookies), False
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            response = client.generic(method, address, *BODIES.get(route, ()))
            transaction.set_rollback(True)
        client.cookies = cookies
        assert response["Content-Security-Policy"] == CONTENT_POLICY, address
        assert response["Referrer-Policy"] == "strict-origin", address
        if response.exc_info:
            return f"met with {response.exc_info[1]!r}"
        if response.status_code == 405:
            return "no such method"
        onward = response.get("Location", "")
        sent_away = onward.startswith("/sign-in/?next=") or (route, onward) == ("setup", "/")
        if not (sent_away or response.status_code in (401, 403, 404)):
            return "let in"
        changes = [query["sql"] for query in queries if query["sql"].startswith(_WRITING)]
        return f"refused after {changes}" if changes else "refused"


_WRITING = ("INSERT", "DELETE", 'UPDATE "studies', 'UPDATE "listening', 'UPDATE "teams')


@pytest.fixture
def walk(choir, no_figures, make_study, listener, settings, monkeypatch):  # noqa: F811
    settings.PAGE_PATIENCE_SECONDS = 0
    # Files cannot be rolled back.
    monkeypatch.setattr("annotate.studies.storage.DurableStorage.delete", lambda *_: None)
    return Walk(choir, make_study(), listener)


def test_every_route_lets_in_those_who_may_use_it_and_nobody_else(walk):
    wrong, tried = [], set()
    for name, blanks in routes():
        rule, address = ROUTES[name], walk.address(name, blanks)
        for method in METHODS:
            allowed = rule.readers if method == "GET" else rule.writers
            allowed = EXCEPTIONS.get((name, method), allowed)
            if walk.outcome(min(allowed or ANYONE), method, address) == "no such method":
                continue
            tried.add(name)
            tries = [(person, address, person in allowed) for person in sorted(ANYONE | allowed)]
            if "slug" in blanks and blanks & {"number", "report"}:
                # Our study's thing, asked for through a study of their own.
                theirs = walk.address(name, blanks, slug=walk.elsewhere.slug)
                tries.append(("outsider", theirs, False))
            if "token" in blanks and allowed:
                tries.append((min(allowed), walk.address(name, blanks, token=new_token()), False))
            for person, url, may in tries:
                if (outcome := walk.outcome(person, method, url)) != (
                    "let in" if may else "refused"
                ):
                    wrong.append(f"{name}: {person} was {outcome}: {method} {url}")
    assert not wrong, "\n".join(wrong)
    assert tried == set(ROUTES)


def test_a_raters_key_reaches_only_their_own_trials_until_it_is_revoked(make_study, listener):
    study = make_study()
    one, other = listener(study), listener(study)
    answer = {"answers": {"tuning": "good"}}
    assert other.put(one.trials[0], answer).status_code == 404
    sounds = [
        {clip["url"] for trial in rater.reply["trials"] for clip in trial["clips"]}
        for rater in (one, other)
    ]
    assert not sounds[0] & sounds[1]
    assert {Client().get(url).status_code for url in sounds[0]} == {200}
    study.groups.get().links.update(revoked=True)
    assert {Client().get(url).status_code for url in sounds[0]} == {404}
    assert one.put(one.trials[0], answer).status_code == 401
