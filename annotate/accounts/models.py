from django.conf import settings
from django.db import models


class Token(models.Model):
    """Lets a program act as its user. Only its hash is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, help_text="What it is for.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True, help_text="The last day on which it was used.")

    class Meta:
        ordering = ["-pk"]
