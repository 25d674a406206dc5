import io

import pytest
from django.test import Client

from annotate.listening.arranging import arrange
from annotate.listening.models import Rater, Slot
from annotate.studies.building import begin_study, publish
from annotate.studies.definition import Definition, checked
from annotate.studies.models import Clip
from annotate.studies.storage import store
from tests.annotate.cast import cast_of

TUNING = {"name": "tuning", "prompt": "In tune?", "options": ["good", "bad"]}
SOUND = bytes(range(256)) * 4


@pytest.fixture
def make_study(db):
    """An open study whose clips skip intake. Keywords that are not its own set up the group.

    `clips` is a number, or each clip's metadata by its name. `more` is added to the definition.
    """

    def make(*, clips=4, questions=(TUNING,), state="open", groups=None, more=None, **volunteer):
        definition = {
            "title": "Tuning",
            "seed": 1,
            "questions": list(questions),
            "groups": groups or {"volunteer": {"votes_per_clip": 3, **volunteer}},
            **(more or {}),
        }
        study = begin_study(**checked(Definition(data=definition), source="test"), state=state)
        playable = store(io.BytesIO(SOUND), folder="playable", suffix=".mp3")
        named = clips if isinstance(clips, dict) else {f"secret-{n}": {} for n in range(clips)}
        Clip.objects.bulk_create(
            Clip(study=study, name=name, metadata=metadata, playable=playable, duration=5)
            for name, metadata in named.items()
        )
        arrange(study)
        publish(study)
        return study

    return make


class Listener:
    """A rater who uses the API as the rating page does."""

    def __init__(self, study, group="volunteer", *, link=None, **joining):
        self.link = link or study.groups.get(name=group).links.first()
        self.client = Client()
        self._follow(
            self.client.post(
                f"/api/v1/join/{self.link.token}/",
                {"consent": True, **joining},
                content_type="application/json",
            )
        )
        self.key = self.reply["key"]
        self.client = Client(headers={"Authorization": f"Bearer {self.key}"})

    def _follow(self, response):
        assert response.status_code == 200, response.content
        self.reply = response.json()
        self.state = self.reply["state"]
        self.trials = [trial["id"] for trial in self.reply["trials"]]

    def put(self, trial, body):
        return self.client.put(f"/api/v1/trials/{trial}/", body, content_type="application/json")

    def answer(self, label="good", *, trial=None, **more):
        trial = trial or self.trials[0]
        answers = label if isinstance(label, dict) else {"tuning": label}
        self._follow(self.put(trial, {"answers": answers, **more}))
        return trial

    def send(self, method, path, body=None):
        request = getattr(self.client, method)
        self._follow(request(f"/api/v1/{path}/", body or {}, content_type="application/json"))

    @property
    def step(self):
        return self.reply.get("step", {}).get("name")

    @property
    def row(self):
        return Rater.objects.get(key=self.key)

    @property
    def clips(self):
        """The names of the clips that they are to hear, which only a test can know."""
        slots = Slot.objects.filter(trial__token=self.trials[0], position__gt=0)
        return list(slots.order_by("position").values_list("clip__name", flat=True))

    def resume(self):
        self._follow(self.client.get("/api/v1/trials/"))

    def finish(self, label="good"):
        while self.trials:
            self.answer(label)


@pytest.fixture
def listener():
    return Listener


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on by a timedelta's keywords."""
    from datetime import timedelta

    from django.utils import timezone

    def move(**duration):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**duration))

    return move


@pytest.fixture
def owner(db, django_user_model):
    client = Client()
    client.force_login(django_user_model.objects.create_superuser("owner"))
    return client


@pytest.fixture
def cast(make_study):
    """An open study with its owner, editor and viewer, and an outsider."""
    return cast_of(make_study())
