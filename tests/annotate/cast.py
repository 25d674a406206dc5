"""The one cast of the workspace's tests: a study's owner, editor and viewer, and an outsider."""

import io
from types import SimpleNamespace

import numpy as np
import soundfile
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotate.accounts.tokens import issue_token
from annotate.jobs.models import Job
from annotate.jobs.running import finish_one
from annotate.teams.models import Role

PASSWORD = "a long phrase of mine"


class Researcher:
    """Uses a study's pages through `page`, and its API through `api`, by paths within it."""

    def __init__(self, name, study, role=None):
        self.user, self.slug = User.objects.create_user(name, password=PASSWORD), study.slug
        self.member = role and study.members.create(user=self.user, role=role)
        self.browser = Client()
        self.browser.force_login(self.user)
        self.token = issue_token(self.user, "tests")
        self.script = Client(headers={"Authorization": f"Bearer {self.token}"})

    def page(self, path="", form=None, **options):
        url = path if path.startswith("/") else f"/studies/{self.slug}/{path}"
        if form is None:
            return self.browser.get(url, **options)
        return self.browser.post(url, form, **options)

    def api(self, method, path="", body=None, *, form=None):
        url = f"/api/v1{path}" if path.startswith("/") else f"/api/v1/studies/{self.slug}/{path}"
        if form is not None:
            return self.script.post(url, form)
        sent = {} if body is None else {"data": body, "content_type": "application/json"}
        return getattr(self.script, method)(url, **sent)


def cast_of(study):
    roles = {role.name.lower(): role for role in Role} | {"outsider": None}
    people = {name: Researcher(name, study, role) for name, role in roles.items()}
    return SimpleNamespace(study=study, **people)


def logged(study):
    return [f"{entry.who} {entry.what}" for entry in study.log.order_by("pk")]


def do_jobs(*kinds):
    while (
        job := Job.objects.filter(kind__in=kinds, state__in=Job.UNFINISHED).order_by("pk").first()
    ):
        finish_one(job)


def tone(name, hz=220, level=0.2):
    sound = io.BytesIO()
    wave = level * np.sin(2 * np.pi * hz * np.arange(22_050) / 44_100)
    soundfile.write(sound, wave, 44_100, format="WAV")
    return SimpleUploadedFile(name, sound.getvalue())


def text_file(name, text):
    return SimpleUploadedFile(name, text.encode())


def content(response):
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)
