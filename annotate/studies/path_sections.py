"""The parts of a definition that shape a rater's path, and the checks on their answers."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from annotate.studies.models import NAME_LENGTH
from annotate.studies.question_sections import MAX_OPTIONS
from annotate.studies.questions import MAX_CLIPS_IN_A_TRIAL, problem_with_points
from annotate.studies.sections import (
    MAX_COUNT,
    MAX_TEXT,
    Choice,
    Count,
    Line,
    Lines,
    Name,
    Number,
    Paragraphs,
    Section,
    Sections,
    refuse_repeats,
)

MAX_ITEMS = 300
ITEM_KINDS = {
    "choice": "one of several options",
    "scale": "a numbered scale",
    "number": "a number",
    "text": "free text",
}


class StepsSection(Section):
    volume = serializers.BooleanField(
        default=False,
        label="Set the volume",
        help_text="Raters set a comfortable level on a test sound before they begin.",
    )
    headphones = serializers.BooleanField(
        default=False,
        label="Headphone check",
        help_text="Six short trials that can be passed only on headphones, with two attempts.",
    )
    break_every = Count(label="Offer a break after every", help_text="A number of trials.")


class ItemSection(Section):
    name = Name(label="Short name", help_text="Its column in the table of raters.")
    prompt = serializers.CharField(max_length=MAX_TEXT, label="Question")
    kind = Choice(list(ITEM_KINDS.items()), default="choice", label="Answered with")
    options = Lines(
        max_length=MAX_OPTIONS,
        label="Options",
        help_text="For a choice, its answers. For a scale, its numbers, rising.",
    )
    captions = Lines(
        allow_blank=True, label="Captions", help_text="The words shown, one for each option."
    )
    low = Number(label="Lowest number")
    high = Number(label="Highest number")
    subscale = Line(label="Subscale", help_text="Items that share one are scored together.")
    reverse = serializers.BooleanField(
        default=False, label="Reverse-keyed", help_text="A high answer lowers its subscale."
    )
    required = serializers.BooleanField(  # type: ignore[assignment]
        default=True, label="Must be answered"
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        kind, options = attrs["kind"], attrs["options"]
        refuse_repeats(options, "options")
        if (len(options) < 2) if kind in ("choice", "scale") else options:
            raise ValidationError({"options": ["A choice or scale has two or more; others, none."]})
        if kind == "scale" and (problem := problem_with_points(options)):
            raise ValidationError({"options": [problem]})
        attrs["captions"] = attrs["captions"] or [""] * len(options)
        if len(attrs["captions"]) != len(options):
            raise ValidationError({"captions": ['Give one for each option; "" for no words.']})
        bounded = None not in (attrs["low"], attrs["high"])
        if bounded and not attrs["low"] < attrs["high"]:
            raise ValidationError({"high": ["It must be above the lowest number."]})
        if attrs["subscale"] and kind not in ("scale", "number"):
            raise ValidationError({"subscale": ["Only a scale or a number can be scored."]})
        if attrs["reverse"] and not (kind == "scale" or (kind == "number" and bounded)):
            raise ValidationError({"reverse": ["It needs a scale, or a number with low and high."]})
        return attrs


class QuestionnaireSection(Section):
    background = serializers.BooleanField(
        default=False,
        label="Ask about musical background",
        help_text="Earpanel's own short questionnaire, before any items of yours.",
    )
    introduction = Paragraphs(label="Introduction")
    items = Sections(child=ItemSection(), default=list, max_length=MAX_ITEMS, label="Items")


class EligibilitySection(Section):
    item = Name(label="Item", help_text="The short name of an item of the first questionnaire.")
    answers = Lines(label="Answers that may take part")
    low = Number(label="Lowest number that may take part")
    high = Number(label="Highest number that may take part")


class KnownSection(Section):
    clip = serializers.CharField(
        max_length=NAME_LENGTH,
        label="Clip",
        help_text="It is set aside from those that are rated. In a comparison, the better clip.",
    )
    against = Lines(
        max_length=MAX_CLIPS_IN_A_TRIAL - 1,
        label="Compared with",
        help_text="In a comparison, the trial's other clips.",
    )
    answers = serializers.DictField(
        default=dict, label="Right answers", help_text="By the short name of each question."
    )


class TrainingSection(KnownSection):
    feedback = Paragraphs(label="Feedback", help_text="Shown once the rater has answered.")


class QualitySection(Section):
    gold_every = serializers.IntegerField(
        min_value=1,
        max_value=MAX_COUNT,
        default=10,
        label="One gold clip in every",
        help_text="A number of ratings. Each rater hears each gold clip once at most.",
    )
    repeat_every = Count(
        min_value=3,
        label="One repeat in every",
        help_text="A number of ratings. A repeat shows how consistent a rater is.",
    )
    max_gold_mistakes = Count(
        min_value=0,
        label="Gold mistakes allowed",
        help_text="A rater who makes more is screened out. Leave it empty for no limit.",
    )
    max_changed_repeats = Count(
        min_value=0,
        label="Changed repeats allowed",
        help_text="Repeats answered differently from the first time.",
    )
    max_hasty_answers = Count(
        min_value=0,
        label="Hasty answers allowed",
        help_text="Answers that came faster than the clip could be heard.",
    )
    max_unheard_clips = Count(
        min_value=0,
        label="Unheard clips allowed",
        help_text="Clips passed on with “I can't hear this”.",
    )
