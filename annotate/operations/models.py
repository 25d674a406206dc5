from django.db import models


class SecretKey(models.Model):
    """The one row that signs sessions and links. Here, every machine of a site finds the same."""

    value = models.CharField(max_length=100)


class Counter(models.Model):
    """How often one client did one thing lately. Every process and machine counts here."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of both.")
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(db_index=True)
