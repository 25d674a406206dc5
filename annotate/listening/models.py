from django.db import models
from django.db.models import Q

from annotate.security import new_token
from annotate.studies.models import NAME_LENGTH, Clip, ClipSet, Group, Link, Question, Study


class Rater(models.Model):
    """A person who answers. One whose votes were imported has no link and no consent here."""

    class Step(models.TextChoices):
        """In the order of the path."""

        CONSENT = "consent"
        QUESTIONNAIRE = "questionnaire"
        VOLUME = "volume"
        HEADPHONES = "headphones"
        TRAINING = "training"
        RATING = "rating"
        CLOSING_QUESTIONNAIRE = "closing_questionnaire"
        END = "end"

    class Outcome(models.TextChoices):
        UNFINISHED = "unfinished"
        COMPLETED = "completed"
        SCREENED_OUT = "screened out"
        NO_CLIPS_LEFT = "no clips left"
        HEARD_NOTHING = "heard nothing"
        CUT_SHORT = "cut short by closing"
        WITHDREW = "withdrew"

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

    recruiter_id = models.CharField(max_length=NAME_LENGTH, blank=True)
    step = models.CharField(max_length=30, choices=Step, default=Step.CONSENT)
    outcome = models.CharField(max_length=30, choices=Outcome, default=Outcome.UNFINISHED)
    active_at = models.DateTimeField(null=True, help_text="Of their last answer or step.")
    stopped = models.BooleanField(default=False, help_text="They chose to rate no more.")
    pardoned = models.BooleanField(default=False, help_text="Screening no longer applies to them.")
    questionnaire = models.JSONField(default=dict, help_text="Answers by item name.")
    closing_questionnaire = models.JSONField(null=True)
    headphone_scores = models.JSONField(default=list, help_text="One an attempt.")

    # Counts of their answered trials, kept here so that a vote never has to count them.
    rated = models.PositiveIntegerField(default=0)
    trained = models.PositiveIntegerField(default=0)
    golds = models.PositiveIntegerField(default=0)
    repeats = models.PositiveIntegerField(default=0)
    gold_mistakes = models.PositiveIntegerField(default=0)
    changed_repeats = models.PositiveIntegerField(default=0)
    hasty_answers = models.PositiveIntegerField(default=0)
    unheard_clips = models.PositiveIntegerField(default=0)

    free_at = models.DateTimeField(null=True, help_text="The soonest that they began a next trial.")
    circle = models.BigIntegerField(
        null=True, help_text="The same for raters whom a chain of shared clips connects."
    )

    class Meta:
        indexes = [models.Index(fields=["circle"], name="circles")]
        constraints = [
            models.UniqueConstraint(fields=["group", "name"], name="rater_name"),
            models.UniqueConstraint(fields=["group", "identity"], name="rater_identity"),
        ]


class Tally(models.Model):
    """How many of a group's places on a clip, or on a set of clips, are answered or held."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="tallies", db_index=False)
    clip = models.ForeignKey(
        Clip, models.CASCADE, null=True, related_name="tallies", db_index=False
    )
    clip_set = models.ForeignKey(
        ClipSet, models.CASCADE, null=True, related_name="tallies", db_index=False
    )
    offered = models.BooleanField(default=False, help_text="It is to be rated, and can be played.")
    settled = models.BooleanField(default=False, help_text="Adaptive stopping wants no more votes.")
    taken = models.PositiveIntegerField(default=0)
    draw = models.FloatField(help_text="A random number that orders equally full clips.")
    last_rater = models.BigIntegerField(null=True, help_text="The id of who last took a place.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clip", "group"], name="one_tally"),
            models.UniqueConstraint(fields=["clip_set", "group"], name="one_set_tally"),
        ]
        indexes = [
            models.Index(
                fields=["group", "offered", "settled", "taken", "draw"], name="least_voted"
            )
        ]


class Import(models.Model):
    """One file of votes. Its trials are written in batches, and count once it is `whole`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    name = models.TextField()
    whole = models.BooleanField(default=False)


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
    tally = models.ForeignKey(
        Tally, models.CASCADE, null=True, related_name="trials", db_index=False
    )
    imported = models.ForeignKey(Import, models.CASCADE, null=True, related_name="trials")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.RATING)
    has_place = models.BooleanField(default=False, help_text="It is counted in its tally.")
    given_at = models.DateTimeField(null=True)
    hold_until = models.DateTimeField(null=True, help_text="Null once answered or given back.")
    order = models.PositiveIntegerField(
        null=True, help_text="Its position among the rater's answers; null until it is answered."
    )
    revision = models.PositiveIntegerField(default=0, help_text="Of its latest answer.")
    answered_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True, help_text="From being shown to being answered.")
    heard_seconds = models.FloatField(null=True)
    plays = models.PositiveIntegerField(null=True)
    hasty = models.BooleanField(default=False, help_text="Answered faster than it could be heard.")
    fault = models.TextField(
        blank=True, help_text="If it could not be heard: what is known of why."
    )
    expected = models.JSONField(
        null=True, help_text="By question, the right label or, for a repeat, the first one."
    )
    correct = models.BooleanField(null=True, help_text="Whether the answer matched `expected`.")
    feedback = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["rater", "order"], name="raters_trials"),
            models.Index(fields=["tally", "rater"], name="already_had"),
            models.Index(
                fields=["group", "hold_until", "rater"],
                name="holds",
                condition=Q(hold_until__isnull=False),
            ),
            models.Index(fields=["group"], name="faults", condition=~Q(fault="")),
        ]


class Slot(models.Model):
    """One clip of a trial. Its token is the address of the sound."""

    REFERENCE = 0
    """The position of a clip that is there to compare with, and is not rated."""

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
