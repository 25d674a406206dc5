import secrets
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import F
from django.urls import reverse

from analysis.trials.background import background_items
from analysis.trials.questionnaire import Item
from annotate.jobs.models import Job
from annotate.security import new_token
from annotate.studies.questions import KINDS

NAME_LENGTH = 255
QUESTIONNAIRES = ("questionnaire", "closing_questionnaire")


def new_seed() -> int:
    return secrets.randbelow(2**31)


class StudyQuerySet(models.QuerySet["Study"]):
    def whole(self) -> "StudyQuerySet":
        """Leaves out studies that are still being written."""
        return self.filter(slug__isnull=False)


class Study(models.Model):
    """Each JSON field holds the checked section of the definition that has its name."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField(max_length=60, unique=True, null=True)  # noqa: DJ001
    title = models.CharField(max_length=NAME_LENGTH)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    consent = models.TextField(blank=True)
    instructions = models.TextField(blank=True)
    thanks = models.TextField(blank=True)
    language = models.CharField(max_length=10, default="en")
    simulated = models.BooleanField(default=False)
    listen_seconds = models.FloatField(
        null=True, help_text="How much must be heard before answering; null is the whole clip."
    )
    lossless = models.BooleanField(default=False)
    even_loudness = models.BooleanField(default=True)
    pitch = models.JSONField(default=dict, help_text="Settings for pitch tracking.")
    beside = models.JSONField(default=dict)
    comparison = models.JSONField(default=dict)
    steps = models.JSONField(default=dict)
    questionnaire = models.JSONField(default=dict)
    eligibility = models.JSONField(default=list)
    training = models.JSONField(default=list)
    gold = models.JSONField(default=list)
    quality = models.JSONField(default=dict)
    stopping = models.JSONField(default=dict)
    closing_questionnaire = models.JSONField(default=dict)
    edition = models.CharField(
        max_length=32, default=new_token, help_text="Changes with the definition, to key caches."
    )
    seed = models.PositiveIntegerField(default=new_seed)
    revision = models.PositiveIntegerField(
        default=0, help_text="Counts the changes that alter results, other than raters' answers."
    )
    notes = models.JSONField(default=list, help_text="What was left out when it was taken in.")
    amended = models.JSONField(
        default=list, help_text="The fields of its procedure that changed after raters answered."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = StudyQuerySet.as_manager()

    def save(self, **options: Any) -> None:
        self.edition = new_token()
        if options.get("update_fields") is not None:
            options["update_fields"] = [*options["update_fields"], "edition"]
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.slug])

    @cached_property
    def asked(self) -> list["Question"]:
        return list(self.questions.all())

    @property
    def compared_by(self) -> str:
        """The kind of comparison that its trials are; "" if they have one clip each."""
        return next((each.kind for each in self.asked if KINDS[each.kind].compares), "")

    @property
    def stopped_early(self) -> bool:
        """Whether adaptive stopping may have decided how many votes a clip got."""
        return bool(self.stopping.get("adaptive")) or "stopping" in self.amended

    def items_of(self, questionnaire: str) -> list[Item]:
        """Of "questionnaire" or "closing_questionnaire"."""
        section = getattr(self, questionnaire)
        own = background_items(self.language) if section.get("background") else []
        return [*own, *section.get("items", [])]

    def mark_changed(self) -> None:
        Study.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


class Question(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    name = models.CharField(max_length=60)
    prompt = models.TextField()
    kind = models.CharField(max_length=20)
    options = models.JSONField(default=list, help_text="The labels that a vote may have, in order.")
    captions = models.JSONField(default=dict, help_text="Words shown beside some of the options.")
    low = models.FloatField(null=True, help_text="Of a slider, like high and step.")
    high = models.FloatField(null=True)
    step = models.FloatField(null=True)
    required = models.BooleanField(default=True)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="question_name")]


class Group(models.Model):
    class Access(models.TextChoices):
        INVITE = "invite", "a personal link each"
        LINK = "link", "one link for all"
        NONE = "none", "imported votes only"

    study = models.ForeignKey(Study, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=60)
    access = models.CharField(max_length=10, choices=Access)
    votes_per_clip = models.PositiveIntegerField()
    clips_per_rater = models.PositiveIntegerField(null=True)
    shared_clips = models.PositiveIntegerField(default=0)
    recruiter = models.JSONField(default=dict)
    answers = models.PositiveIntegerField(
        default=0, help_text="Paces adaptive stopping's learning."
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="group_name")]

    @property
    def recruited(self) -> bool:
        return self.recruiter.get("kind", "none") != "none"


class LinkQuerySet(models.QuerySet["Link"]):
    def usable(self) -> "LinkQuerySet":
        return self.filter(revoked=False, group__study__slug__isnull=False)


class Link(models.Model):
    """A way into a group: its one shared link, or one person's invitation."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="links")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    personal = models.BooleanField()
    invitee = models.CharField(max_length=NAME_LENGTH, blank=True)
    revoked = models.BooleanField(default=False)

    objects = LinkQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])


class Clip(models.Model):
    """`original`, `score`, `image` and `playable` are names in the file storage."""

    class Role(models.TextChoices):
        RATED = "rated"
        REFERENCE = "reference"
        TRAINING = "training"
        GOLD = "gold"
        ANCHOR = "anchor"

    study = models.ForeignKey(Study, models.CASCADE, related_name="clips")
    name = models.CharField(max_length=NAME_LENGTH)
    file_name = models.TextField()
    original = models.CharField(max_length=100)
    start = models.FloatField(null=True)
    end = models.FloatField(null=True)
    performer = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    score = models.CharField(max_length=100, blank=True)
    score_name = models.TextField(blank=True)
    part = models.TextField(blank=True)
    pitch = models.JSONField(default=dict, help_text="Pitch settings that replace the study's.")
    image = models.CharField(max_length=100, blank=True)

    # These four follow from the definition and the clip table.
    role = models.CharField(max_length=10, choices=Role, default=Role.RATED)
    reference = models.ForeignKey("self", models.SET_NULL, null=True, related_name="referring")
    item = models.TextField(blank=True, help_text="It is compared only within its item.")
    condition = models.TextField(blank=True, help_text="Which version of its item it is.")

    intake = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="clip")
    playable = models.CharField(max_length=100, blank=True)
    duration = models.FloatField(null=True)
    loudness = models.FloatField(null=True, help_text="Of the playable copy, in LUFS.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="clip_name")]


class ClipSet(models.Model):
    """Clips that are compared in one trial. Raters take places on it as they do on a clip."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="clip_sets")
    clips = models.ManyToManyField(Clip, related_name="sets")
