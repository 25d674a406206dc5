import django.db.models.deletion
from django.db import migrations, models

import annotate.security
import annotate.studies.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("invite", "a personal link each"),
                            ("link", "one link for all"),
                            ("none", "imported votes only"),
                        ],
                        max_length=10,
                    ),
                ),
                ("votes_per_clip", models.PositiveIntegerField()),
                ("clips_per_rater", models.PositiveIntegerField(null=True)),
                ("shared_clips", models.PositiveIntegerField(default=0)),
                ("recruiter", models.JSONField(default=dict)),
                (
                    "answers",
                    models.PositiveIntegerField(
                        default=0, help_text="Paces adaptive stopping's learning."
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, null=True, unique=True)),
                ("title", models.CharField(max_length=255)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("consent", models.TextField(blank=True)),
                ("instructions", models.TextField(blank=True)),
                ("thanks", models.TextField(blank=True)),
                ("language", models.CharField(default="en", max_length=10)),
                ("simulated", models.BooleanField(default=False)),
                (
                    "listen_seconds",
                    models.FloatField(
                        help_text="How much must be heard before answering; null is the whole clip.",
                        null=True,
                    ),
                ),
                ("lossless", models.BooleanField(default=False)),
                ("even_loudness", models.BooleanField(default=True)),
                ("pitch", models.JSONField(default=dict, help_text="Settings for pitch tracking.")),
                ("beside", models.JSONField(default=dict)),
                ("comparison", models.JSONField(default=dict)),
                ("steps", models.JSONField(default=dict)),
                ("questionnaire", models.JSONField(default=dict)),
                ("eligibility", models.JSONField(default=list)),
                ("training", models.JSONField(default=list)),
                ("gold", models.JSONField(default=list)),
                ("quality", models.JSONField(default=dict)),
                ("stopping", models.JSONField(default=dict)),
                ("closing_questionnaire", models.JSONField(default=dict)),
                (
                    "edition",
                    models.CharField(
                        default=annotate.security.new_token,
                        help_text="Changes with the definition, to key caches.",
                        max_length=32,
                    ),
                ),
                ("seed", models.PositiveIntegerField(default=annotate.studies.models.new_seed)),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Counts the changes that alter results, other than raters' answers.",
                    ),
                ),
                (
                    "notes",
                    models.JSONField(
                        default=list, help_text="What was left out when it was taken in."
                    ),
                ),
                (
                    "amended",
                    models.JSONField(
                        default=list,
                        help_text="The fields of its procedure that changed after raters answered.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("file_name", models.TextField()),
                ("original", models.CharField(max_length=100)),
                ("start", models.FloatField(null=True)),
                ("end", models.FloatField(null=True)),
                ("performer", models.TextField(blank=True)),
                ("metadata", models.JSONField(default=dict)),
                ("score", models.CharField(blank=True, max_length=100)),
                ("score_name", models.TextField(blank=True)),
                ("part", models.TextField(blank=True)),
                (
                    "pitch",
                    models.JSONField(
                        default=dict, help_text="Pitch settings that replace the study's."
                    ),
                ),
                ("image", models.CharField(blank=True, max_length=100)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("rated", "Rated"),
                            ("reference", "Reference"),
                            ("training", "Training"),
                            ("gold", "Gold"),
                            ("anchor", "Anchor"),
                        ],
                        default="rated",
                        max_length=10,
                    ),
                ),
                (
                    "item",
                    models.TextField(blank=True, help_text="It is compared only within its item."),
                ),
                (
                    "condition",
                    models.TextField(blank=True, help_text="Which version of its item it is."),
                ),
                ("playable", models.CharField(blank=True, max_length=100)),
                ("duration", models.FloatField(null=True)),
                (
                    "loudness",
                    models.FloatField(help_text="Of the playable copy, in LUFS.", null=True),
                ),
                (
                    "intake",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="clip",
                        to="jobs.job",
                    ),
                ),
                (
                    "reference",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="referring",
                        to="studies.clip",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clips",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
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
                ("personal", models.BooleanField()),
                ("invitee", models.CharField(blank=True, max_length=255)),
                ("revoked", models.BooleanField(default=False)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="studies.group",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="group",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="groups",
                to="studies.study",
            ),
        ),
        migrations.CreateModel(
            name="ClipSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clips", models.ManyToManyField(related_name="sets", to="studies.clip")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clip_sets",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("prompt", models.TextField()),
                ("kind", models.CharField(max_length=20)),
                (
                    "options",
                    models.JSONField(
                        default=list, help_text="The labels that a vote may have, in order."
                    ),
                ),
                (
                    "captions",
                    models.JSONField(
                        default=dict, help_text="Words shown beside some of the options."
                    ),
                ),
                ("low", models.FloatField(help_text="Of a slider, like high and step.", null=True)),
                ("high", models.FloatField(null=True)),
                ("step", models.FloatField(null=True)),
                ("required", models.BooleanField(default=True)),
                ("position", models.PositiveSmallIntegerField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "name"), name="question_name")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="group_name"),
        ),
        migrations.AddConstraint(
            model_name="clip",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="clip_name"),
        ),
    ]
