from django.conf import settings
from django.db import models

from annotate.studies.models import Study


class Role(models.IntegerChoices):
    """Each may do all that the one before it may."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Member(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_member")]


class LogEntry(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="log")
    who = models.CharField(max_length=150, help_text="A name, which outlasts its account.")
    what = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
