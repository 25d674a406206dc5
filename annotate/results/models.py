from django.db import models
from django.urls import reverse

from annotate.jobs.models import Job
from annotate.security import new_token
from annotate.studies.models import Clip, Question, Study


class Measurement(models.Model):
    """A cache of one clip's contour and descriptors. Each key hashes all that they depend on."""

    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True, related_name="measurement")
    key = models.CharField(max_length=64)
    contour_key = models.CharField(max_length=64)
    values = models.JSONField(default=dict)
    missing = models.JSONField(default=dict, help_text="Why a value is null, by its name.")
    fault = models.TextField(blank=True, help_text="What was wrong with its file or its score.")
    contour = models.BinaryField(default=b"")


class Spread(models.Model):
    """A cache of where a study's clips lie on each descriptor."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="spread")
    percentiles = models.JSONField(default=dict, help_text="0, 5, … 100, by descriptor.")


class Inspection(models.Model):
    """A cache of what a clip's page draws and plays, made when the page is first opened."""

    clip = models.OneToOneField(Clip, models.CASCADE, primary_key=True, related_name="inspection")
    key = models.CharField(max_length=64, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    drawing = models.JSONField(default=dict)
    figures = models.JSONField(default=dict, help_text="As SVG, by name.")
    sound = models.CharField(max_length=100, blank=True, help_text="The contour, as a tone.")


class Report(models.Model):
    """A cache of the findings on one question, seen one way."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="reports", db_index=False)
    view = models.TextField(help_text="The choices that it was made with, as a query string.")
    revision = models.CharField(max_length=60, blank=True, help_text="Blank until first made.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    asked_at = models.DateTimeField(auto_now=True)
    sections = models.JSONField(default=list)
    clips = models.JSONField(default=dict, help_text="Each clip's labels and disagreement.")
    figures = models.JSONField(default=dict, help_text="As SVG, by name.")

    stale = False

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "view"], name="one_report")]


class Run(models.Model):
    """The record of one experiment. Nothing in it changes when more votes arrive."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="runs")
    experiment = models.CharField(max_length=20)
    groups = models.JSONField(default=list)
    recipe = models.JSONField(default=dict, help_text="As it was asked for.")
    view = models.TextField(blank=True, help_text="How its votes were selected.")
    repeats = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(default=False)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    revision = models.CharField(max_length=60, blank=True, help_text="Of the votes that it used.")
    inputs = models.CharField(max_length=100, blank=True, help_text="A name in the storage.")
    result = models.CharField(max_length=100, blank=True, help_text="A name in the storage.")
    headline = models.JSONField(default=list)
    figures = models.JSONField(default=list, help_text="Each one's name, title and stored SVG.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.question.study.slug, self.pk])


class Advisor(models.Model):
    """A study's page on which a singer gets a verdict. Takes are never stored."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="advisor")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    open = models.BooleanField(default=False, help_text="To anyone who has its link.")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    needs_score = models.BooleanField(default=False, help_text="Whether the run's model does.")

    def get_absolute_url(self) -> str:
        return reverse("advisor", args=[self.token])
