from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate.security import new_token
from annotate.studies.models import Study

INVITATION_LASTS = timedelta(days=14)
RESET_LASTS = timedelta(days=2)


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
        ordering = ["-role", "pk"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_member")]


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(
            created_at__gt=timezone.now() - INVITATION_LASTS,
            study__slug__isnull=False,
            sender__is_active=True,
        )


class Invitation(models.Model):
    """A link with which one person joins a team, making an account if they have none."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role)
    note = models.CharField(max_length=100, blank=True, help_text="Whom it is for.")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.token])

    @property
    def expires_at(self) -> datetime:
        return self.created_at + INVITATION_LASTS


class PasswordReset(models.Model):
    """A link that sets a password once. Without an issuer, it was made by the command."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reset")
    issuer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now=True)


class LogEntry(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="log")
    who = models.CharField(max_length=150, help_text="A name, which outlasts its account.")
    what = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
