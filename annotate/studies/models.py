import secrets

from django.db import models
from django.db.models import F
from django.urls import reverse

from annotate.jobs.models import Job
from annotate.security import new_token
from annotate.studies.questions import KINDS

NAME_LENGTH = 255


def new_seed() -> int:
    return secrets.randbelow(2**31)


class StudyQuerySet(models.QuerySet["Study"]):
    def whole(self) -> "StudyQuerySet":
        """Leaves out studies that are still being written."""
        return self.filter(slug__isnull=False)


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField(max_length=60, unique=True, null=True)
    title = models.CharField(max_length=NAME_LENGTH)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    consent = models.TextField(blank=True)
    instructions = models.TextField(blank=True)
    simulated = models.BooleanField(default=False)
    listen_seconds = models.FloatField(
        null=True, help_text="How much must be heard before answering; null is the whole clip."
    )
    lossless = models.BooleanField(default=False)
    even_loudness = models.BooleanField(default=True)
    pitch = models.JSONField(default=dict, help_text="Settings for pitch tracking.")
    seed = models.PositiveIntegerField(default=new_seed)
    revision = models.PositiveIntegerField(
        default=0, help_text="Counts the changes that alter results, other than raters' answers."
    )
    notes = models.JSONField(default=list, help_text="What was left out when it was taken in.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = StudyQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.slug])

    def mark_changed(self) -> None:
        Study.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


class Question(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    name = models.CharField(max_length=60)
    prompt = models.TextField()
    kind = models.CharField(max_length=20)
    options = models.JSONField(default=list, help_text="The labels that a vote may have, in order.")
    captions = models.JSONField(default=dict, help_text="Words shown beside some of the options.")
    required = models.BooleanField(default=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="question_name")]

    @property
    def shown_options(self) -> list[dict[str, str]]:
        """Each option with its caption and the digit that answers with it."""
        keys = KINDS[self.kind].keys_for(self.options)
        return [
            {"label": label, "caption": self.captions.get(label, ""), "key": key}
            for label, key in zip(self.options, keys, strict=True)
        ]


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

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="group_name")]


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
    """`original`, `score` and `playable` are names in the file storage."""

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

    intake = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="clip")
    playable = models.CharField(max_length=100, blank=True)
    duration = models.FloatField(null=True)
    loudness = models.FloatField(null=True, help_text="Of the playable copy, in LUFS.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="clip_name")]
