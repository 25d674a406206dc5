import django.db.models.deletion
from django.db import migrations, models

import annotate.security


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("whole", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "identity",
                    models.CharField(
                        default=annotate.security.new_token,
                        help_text="Resumes the rater.",
                        max_length=64,
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=annotate.security.new_token, max_length=32, unique=True
                    ),
                ),
                (
                    "consent",
                    models.TextField(blank=True, help_text="The words that were agreed to."),
                ),
                ("consented_at", models.DateTimeField(null=True)),
                ("answered", models.PositiveIntegerField(default=0, help_text="Trials.")),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts answers and corrections."
                    ),
                ),
                (
                    "excluded",
                    models.TextField(
                        blank=True, help_text="Why their votes are left out, if they are."
                    ),
                ),
                ("recruiter_id", models.CharField(blank=True, max_length=255)),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("consent", "Consent"),
                            ("questionnaire", "Questionnaire"),
                            ("volume", "Volume"),
                            ("headphones", "Headphones"),
                            ("training", "Training"),
                            ("rating", "Rating"),
                            ("closing_questionnaire", "Closing Questionnaire"),
                            ("end", "End"),
                        ],
                        default="consent",
                        max_length=30,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("unfinished", "Unfinished"),
                            ("completed", "Completed"),
                            ("screened out", "Screened Out"),
                            ("no clips left", "No Clips Left"),
                            ("heard nothing", "Heard Nothing"),
                            ("cut short by closing", "Cut Short"),
                            ("withdrew", "Withdrew"),
                        ],
                        default="unfinished",
                        max_length=30,
                    ),
                ),
                (
                    "active_at",
                    models.DateTimeField(help_text="Of their last answer or step.", null=True),
                ),
                (
                    "stopped",
                    models.BooleanField(default=False, help_text="They chose to rate no more."),
                ),
                (
                    "pardoned",
                    models.BooleanField(
                        default=False, help_text="Screening no longer applies to them."
                    ),
                ),
                (
                    "questionnaire",
                    models.JSONField(default=dict, help_text="Answers by item name."),
                ),
                ("closing_questionnaire", models.JSONField(null=True)),
                ("headphone_scores", models.JSONField(default=list, help_text="One an attempt.")),
                ("rated", models.PositiveIntegerField(default=0)),
                ("trained", models.PositiveIntegerField(default=0)),
                ("golds", models.PositiveIntegerField(default=0)),
                ("repeats", models.PositiveIntegerField(default=0)),
                ("gold_mistakes", models.PositiveIntegerField(default=0)),
                ("changed_repeats", models.PositiveIntegerField(default=0)),
                ("hasty_answers", models.PositiveIntegerField(default=0)),
                ("unheard_clips", models.PositiveIntegerField(default=0)),
                (
                    "free_at",
                    models.DateTimeField(
                        help_text="The soonest that they began a next trial.", null=True
                    ),
                ),
                (
                    "circle",
                    models.BigIntegerField(
                        help_text="The same for raters whom a chain of shared clips connects.",
                        null=True,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="raters",
                        to="studies.group",
                    ),
                ),
                (
                    "link",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="raters",
                        to="studies.link",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "offered",
                    models.BooleanField(
                        default=False, help_text="It is to be rated, and can be played."
                    ),
                ),
                (
                    "settled",
                    models.BooleanField(
                        default=False, help_text="Adaptive stopping wants no more votes."
                    ),
                ),
                ("taken", models.PositiveIntegerField(default=0)),
                (
                    "draw",
                    models.FloatField(help_text="A random number that orders equally full clips."),
                ),
                (
                    "last_rater",
                    models.BigIntegerField(help_text="The id of who last took a place.", null=True),
                ),
                (
                    "clip",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="studies.clip",
                    ),
                ),
                (
                    "clip_set",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="studies.clipset",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="studies.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=annotate.security.new_token, max_length=32, unique=True
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("rating", "Rating"),
                            ("imported", "Imported"),
                            ("training", "Training"),
                            ("gold", "Gold"),
                            ("repeat", "Repeat"),
                        ],
                        default="rating",
                        max_length=10,
                    ),
                ),
                (
                    "has_place",
                    models.BooleanField(default=False, help_text="It is counted in its tally."),
                ),
                ("given_at", models.DateTimeField(null=True)),
                (
                    "hold_until",
                    models.DateTimeField(help_text="Null once answered or given back.", null=True),
                ),
                (
                    "order",
                    models.PositiveIntegerField(
                        help_text="Its position among the rater's answers; null until it is answered.",
                        null=True,
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="Of its latest answer."),
                ),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "seconds",
                    models.FloatField(help_text="From being shown to being answered.", null=True),
                ),
                ("heard_seconds", models.FloatField(null=True)),
                ("plays", models.PositiveIntegerField(null=True)),
                (
                    "hasty",
                    models.BooleanField(
                        default=False, help_text="Answered faster than it could be heard."
                    ),
                ),
                (
                    "fault",
                    models.TextField(
                        blank=True, help_text="If it could not be heard: what is known of why."
                    ),
                ),
                (
                    "expected",
                    models.JSONField(
                        help_text="By question, the right label or, for a repeat, the first one.",
                        null=True,
                    ),
                ),
                (
                    "correct",
                    models.BooleanField(
                        help_text="Whether the answer matched `expected`.", null=True
                    ),
                ),
                ("feedback", models.TextField(blank=True)),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="studies.group",
                    ),
                ),
                (
                    "imported",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="listening.import",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="listening.rater",
                    ),
                ),
                (
                    "tally",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="listening.tally",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=1)),
                (
                    "token",
                    models.CharField(
                        default=annotate.security.new_token, max_length=32, unique=True
                    ),
                ),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="studies.clip",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="listening.trial",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slot",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="The position of the clip, or 0 for the whole trial."
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("label", models.TextField()),
                (
                    "excluded",
                    models.TextField(blank=True, help_text="Why it is left out, if it is."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "clip",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="studies.clip",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="studies.question",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="listening.trial",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="rater",
            index=models.Index(fields=["circle"], name="circles"),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(fields=("group", "name"), name="rater_name"),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(fields=("group", "identity"), name="rater_identity"),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(
                fields=["group", "offered", "settled", "taken", "draw"], name="least_voted"
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("clip", "group"), name="one_tally"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("clip_set", "group"), name="one_set_tally"),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(fields=["rater", "order"], name="raters_trials"),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(fields=["tally", "rater"], name="already_had"),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(
                condition=models.Q(("hold_until__isnull", False)),
                fields=["group", "hold_until", "rater"],
                name="holds",
            ),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(
                condition=models.Q(("fault", ""), _negated=True), fields=["group"], name="faults"
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(fields=("trial", "position"), name="one_slot"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                fields=("trial", "question", "slot", "revision"), name="one_vote"
            ),
        ),
    ]
