from django.db import models
from django.db.models import Q

from annotate.security import new_token
from annotate.studies.models import NAME_LENGTH, Clip, Group, Link, Question


class Rater(models.Model):
    """A person who answers. One whose votes were imported has no link and no consent here."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="raters", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)
    link = models.ForeignKey(Link, models.CASCADE, null=True, related_name="raters")
    identity = models.CharField(max_length=64, default=new_token, help_text="Resumes the rater.")
    key = models.CharField(max_length=32, unique=True, default=new_token)
    consent = models.TextField(blank=True, help_text="The words that were agreed to.")
    consented_at = models.DateTimeField(null=True)
    answered = models.PositiveIntegerField(default=0, help_text="Trials.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts answers and corrections.")
    excluded = models.TextField(blank=True, help_text="Why their votes are left out, if they are.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "name"], name="rater_name"),
            models.UniqueConstraint(fields=["group", "identity"], name="rater_identity"),
        ]


class Tally(models.Model):
    """How many of a clip's places in a group are taken, by answers and by holds."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="tallies", db_index=False)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="tallies", db_index=False)
    playable = models.BooleanField(default=False, help_text="The clip's, kept here for the index.")
    taken = models.PositiveIntegerField(default=0)
    draw = models.FloatField(help_text="A random number that orders equally full clips.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clip", "group"], name="one_tally")]
        indexes = [models.Index(fields=["group", "playable", "taken", "draw"], name="least_voted")]


class Trial(models.Model):
    """One screen shown to one rater."""

    class Purpose(models.TextChoices):
        RATING = "rating"
        IMPORTED = "imported"
        TRAINING = "training"
        GOLD = "gold"
        REPEAT = "repeat"

    token = models.CharField(max_length=32, unique=True, default=new_token)
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="trials", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="trials", db_index=False)
    tally = models.ForeignKey(Tally, models.CASCADE, related_name="trials", db_index=False)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.RATING)
    has_place = models.BooleanField(help_text="Whether it is counted in its tally.")
    hold_until = models.DateTimeField(null=True, help_text="Null once answered or given back.")
    order = models.PositiveIntegerField(
        null=True, help_text="Its position among the rater's answers; null until it is answered."
    )
    revision = models.PositiveIntegerField(default=0, help_text="Of its latest answer.")
    answered_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True, help_text="From being shown to being answered.")
    heard_seconds = models.FloatField(null=True)
    plays = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["rater", "order"], name="raters_trials"),
            models.Index(fields=["tally", "rater"], name="already_had"),
            models.Index(
                fields=["group", "hold_until"], name="holds", condition=Q(hold_until__isnull=False)
            ),
        ]


class Slot(models.Model):
    """One clip of a trial. Its token is the address of the sound."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="slots", db_index=False)
    position = models.PositiveSmallIntegerField(default=1)
    clip = models.ForeignKey(Clip, models.CASCADE, related_name="slots")
    token = models.CharField(max_length=32, unique=True, default=new_token)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trial", "position"], name="one_slot")]


class Vote(models.Model):
    """One answer to one question. It is never changed: a correction is a new row."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="votes", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="votes")
    slot = models.PositiveSmallIntegerField(
        default=1, help_text="The position of the clip, or 0 for the whole trial."
    )
    clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="votes")
    revision = models.PositiveIntegerField(default=0)
    label = models.TextField()
    excluded = models.TextField(blank=True, help_text="Why it is left out, if it is.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["trial", "question", "slot", "revision"], name="one_vote"
            )
        ]
