from collections.abc import Iterable

from django.conf import settings
from django.db import models

from annotate.jobs.models import Job
from annotate.security import new_token
from annotate.studies.batches import in_batches
from annotate.studies.models import Study
from annotate.studies.questions import storable


class KeptFile(models.Model):
    """A score, an image or a clip table, kept because its clips may arrive later."""

    class Role(models.TextChoices):
        SCORE = "score"
        IMAGE = "image"
        CLIP_TABLE = "clip_table"

    study = models.ForeignKey(Study, models.CASCADE, related_name="kept_files")
    role = models.CharField(max_length=10, choices=Role)
    name = models.TextField()
    stored = models.CharField(max_length=100)

    @classmethod
    def keep(cls, study: Study, role: str, files: Iterable[tuple[str, str]]) -> None:
        """Each name and its name in the storage. They replace earlier files of those names."""
        kept = [cls(study=study, role=role, name=storable(n), stored=stored) for n, stored in files]
        for batch in in_batches(kept):
            study.kept_files.filter(name__in=[file.name for file in batch]).delete()
        KeptFile.objects.bulk_create(kept)


class Upload(models.Model):
    """Files sent through the browser or the API. Those of a new study have no study at first."""

    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="uploads")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    folder = models.CharField(max_length=32, default=new_token)
    files = models.JSONField(help_text="For each: its role, its name and its name in the storage.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="upload")
    notes = models.JSONField(default=list, help_text="What was taken in, assumed and left out.")
    created_at = models.DateTimeField(auto_now_add=True)


class Export(models.Model):
    """A report or a zip of everything, prepared by a job. A study keeps the latest of each."""

    class Kind(models.TextChoices):
        REPORT = "html"
        EVERYTHING = "zip"

    study = models.ForeignKey(Study, models.CASCADE, related_name="exports")
    kind = models.CharField(max_length=4, choices=Kind)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    stored = models.CharField(max_length=100, blank=True)
    revision = models.CharField(max_length=60, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
