"""What a study asks and of whom, as a researcher writes it down, and its checking."""

from collections.abc import Mapping
from typing import Any

from django.utils import translation
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from annotate.studies.consistency import check_as_a_whole
from annotate.studies.group_sections import GroupSection
from annotate.studies.models import NAME_LENGTH, Group, Study
from annotate.studies.path_sections import (
    EligibilitySection,
    KnownSection,
    QualitySection,
    QuestionnaireSection,
    StepsSection,
    TrainingSection,
)
from annotate.studies.question_sections import (
    BesideSection,
    ComparisonSection,
    ListeningSection,
    PitchSection,
    QuestionSection,
    StoppingSection,
)
from annotate.studies.ready_made import READY_MADE, ready_made
from annotate.studies.sections import (
    Choice,
    Name,
    Paragraphs,
    Section,
    Sections,
    checked,
    refuse_repeats,
)

__all__ = ["Definition", "Section", "checked", "definition_of"]

LANGUAGES = {"en": "English", "es": "Spanish"}
MAX_QUESTIONS = 100
MAX_KNOWN_CLIPS = 500


class Definition(Section):
    ready_made = Choice(
        list(READY_MADE.items()),
        required=False,
        write_only=True,
        label="Start from",
        help_text="Supplies the title, instructions, questions and groups that you leave out.",
    )
    title = serializers.CharField(max_length=NAME_LENGTH, label="Title", help_text="Raters see it.")
    language = Choice(
        list(LANGUAGES.items()),
        default="en",
        label="Language",
        help_text="Of the buttons and messages that raters see.",
    )
    consent = Paragraphs(
        label="Consent", help_text="What raters agree to. Leave it empty for a short general text."
    )
    instructions = Paragraphs(label="Instructions", help_text="Shown before the first clip.")
    thanks = Paragraphs(label="Thanks", help_text="Shown at the end, for example as a debriefing.")
    simulated = serializers.BooleanField(
        default=False, label="Simulated", help_text="Marks the clips and votes as made up."
    )
    seed = serializers.IntegerField(
        min_value=0,
        max_value=2**31 - 1,
        required=False,
        label="Seed",
        help_text="Fixes everything that is random. One is drawn if you give none.",
    )
    questions = Sections(
        child=QuestionSection(), allow_empty=False, max_length=MAX_QUESTIONS, label="Questions"
    )
    groups = serializers.DictField(child=GroupSection(), default=dict, label="Groups of raters")
    listening = ListeningSection(source="*", label="Listening")
    beside = BesideSection(label="Beside the clip")
    comparison = ComparisonSection(label="Comparisons")
    steps = StepsSection(label="Steps")
    questionnaire = QuestionnaireSection(label="Questionnaire before the rating")
    eligibility = Sections(
        child=EligibilitySection(),
        default=list,
        label="Who may take part",
        help_text="A rater whose questionnaire does not meet every rule is screened out.",
    )
    training = Sections(
        child=TrainingSection(),
        default=list,
        max_length=MAX_KNOWN_CLIPS,
        label="Training",
        help_text="Practice trials with feedback, in this order, before the rating.",
    )
    gold = Sections(
        child=KnownSection(),
        default=list,
        max_length=MAX_KNOWN_CLIPS,
        label="Gold clips",
        help_text="Clips whose right answer you know, mixed in unmarked to check raters.",
    )
    quality = QualitySection(label="Checks and screening")
    stopping = StoppingSection(label="Adaptive stopping")
    closing_questionnaire = QuestionnaireSection(label="Questionnaire after the rating")
    pitch = PitchSection(label="Pitch tracking")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, Mapping):
            name, language = (str(data.get(k)).strip().lower() for k in ("ready_made", "language"))
            if name in READY_MADE:
                with translation.override(language if language in LANGUAGES else "en"):
                    data = ready_made(name) | dict(data)
        return super().to_internal_value(data)

    def validate_questions(self, questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
        refuse_repeats([question["name"] for question in questions], "name")
        return questions

    def validate_groups(self, groups: dict[str, Any]) -> dict[str, Any]:
        for name in groups:
            try:
                Name().run_validation(name)
            except ValidationError as refusal:
                raise ValidationError({name: refusal.detail}) from None
        refuse_repeats(groups, "name")
        return groups

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs.pop("ready_made", None)
        check_as_a_whole(attrs)
        if any(question["kind"] in ("abx", "mushra") for question in attrs["questions"]):
            attrs["lossless"] = True
        return attrs


def definition_of(study: Study) -> dict[str, Any]:
    """What `Definition` takes to make this study again. It holds no None, which TOML lacks."""
    require = {None: "full", 0: "none"}.get(study.listen_seconds, study.listen_seconds)  # type: ignore[arg-type]
    apart = {
        "questions": [
            {key: getattr(question, key) for key in QuestionSection._declared_fields}
            for question in study.questions.all()
        ],
        "groups": {
            group.name: _group_definition(group) for group in study.groups.prefetch_related("links")
        },
        "listening": {
            "require": require,
            "lossless": study.lossless,
            "even_loudness": study.even_loudness,
        },
    }
    keys = [key for key, field in Definition().fields.items() if not field.write_only]
    return _without_none({key: apart[key] if key in apart else getattr(study, key) for key in keys})


def _group_definition(group: Group) -> dict[str, Any]:
    invited = [link.invitee for link in group.links.all() if link.invitee and not link.revoked]
    keys = GroupSection._declared_fields
    return {key: invited if key == "invite" else getattr(group, key) for key in keys}


def _without_none(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_none(inner) for key, inner in value.items() if inner is not None}
    return [_without_none(inner) for inner in value] if isinstance(value, list) else value
