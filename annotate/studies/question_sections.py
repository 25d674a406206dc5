"""The parts of a definition that say what is asked about the clips."""

import math
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from analysis.audio.pitch_settings import DEFAULT_PITCH, RANGES, PitchSettings
from analysis.errors import EarpanelError
from annotate.studies.models import NAME_LENGTH
from annotate.studies.questions import KINDS
from annotate.studies.sections import (
    MAX_TEXT,
    Choice,
    Count,
    Line,
    Lines,
    Name,
    Number,
    Section,
    refuse_repeats,
)

MAX_OPTIONS = 101
SLIDER = {"low": 0.0, "high": 100.0, "step": None}
SLIDER_STEPS = 100


class QuestionSection(Section):
    name = Name(label="Short name", help_text="Names the question in results. Raters never see it.")
    prompt = serializers.CharField(
        max_length=MAX_TEXT, label="Question", help_text="The words that raters read."
    )
    kind = Choice(
        [(name, kind.title) for name, kind in KINDS.items()],
        default="choice",
        label="Answered with",
    )
    options = Lines(
        max_length=MAX_OPTIONS,
        label="Options",
        help_text="For a choice, its answers in order. For a scale, its numbers, rising.",
    )
    captions = serializers.DictField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        default=dict,
        label="Captions",
        help_text="Words shown with some of the options, or under numbers of a slider.",
    )
    low = Number(label="Lowest value", help_text="Of a slider; 0 if left empty.")
    high = Number(label="Highest value", help_text="Of a slider; 100 if left empty.")
    step = Number(label="Step", help_text="Of a slider; a hundredth of its range if left empty.")
    required = serializers.BooleanField(  # type: ignore[assignment]
        default=True, label="Must be answered"
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        refuse_repeats(attrs["options"], "options")
        if problem := KINDS[attrs["kind"]].problem_with(attrs):
            raise ValidationError({"options": [problem]})
        if attrs["kind"] == "slider":
            return _with_range(attrs)
        for key in SLIDER:
            if attrs[key] is not None:
                raise ValidationError({key: ['Only kind = "slider" has this setting.']})
        for option in sorted(attrs["captions"].keys() - set(attrs["options"])):
            raise ValidationError({"captions": [f"“{option}” is not one of the options."]})
        return attrs


def _with_range(slider: dict[str, Any]) -> dict[str, Any]:
    slider |= {key: default for key, default in SLIDER.items() if slider[key] is None}
    low, high = slider["low"], slider["high"]
    if not low < high:
        raise ValidationError({"high": [f"It must be above the lowest value, {low:g}."]})
    if slider["step"] is None:
        slider["step"] = (high - low) / SLIDER_STEPS
    steps = (high - low) / slider["step"] if slider["step"] > 1e-9 else 0
    if steps < 1 or not math.isclose(steps, round(steps)):
        raise ValidationError({"step": [f"It must divide the range from {low:g} to {high:g}."]})
    for place in slider["captions"]:
        try:
            inside = low <= float(place) <= high
        except ValueError:
            inside = False
        if not inside:
            problem = f"“{place}” is not a number from {low:g} to {high:g}."
            raise ValidationError({"captions": [problem]})
    return slider


class ComparisonSection(Section):
    within = Line(
        default="item",
        label="Compare only within",
        help_text="A column of the clip table. Clips meet only those that have the same value.",
    )
    size = serializers.IntegerField(
        min_value=3, max_value=8, default=4, label="Clips in a best-worst trial"
    )
    appearances = Count(
        min_value=2,
        max_value=1000,
        label="Comparisons for each clip",
        help_text="If left empty, 10 for pairs and 6 for best-worst.",
    )
    times = serializers.IntegerField(
        min_value=1,
        max_value=100,
        default=1,
        label="Times each comparison is asked",
        help_text="Of the same rater. To test one listener by ABX, ask 10 times or more.",
    )
    reference = Line(
        default="reference",
        label="Reference condition",
        help_text="For MUSHRA: the condition that is each item's reference.",
    )
    anchors = serializers.BooleanField(
        default=True,
        label="Add anchors",
        help_text="For MUSHRA: the reference, low-passed at 3.5 kHz and at 7 kHz.",
    )
    post_screening = serializers.BooleanField(
        default=True,
        label="Post-screening",
        help_text="For MUSHRA: leave out listeners who miss the hidden reference or the anchor.",
    )


class BesideSection(Section):
    reference = Line(
        label="Reference recording",
        help_text="A column of the clip table that names another clip to play beside this one.",
    )
    image = Line(
        label="Score image",
        help_text="A column of the clip table that names a picture to show with the clip.",
    )


class ListeningRule(serializers.Field):
    def to_internal_value(self, data: Any) -> float | None:
        if data in ("full", "none"):
            return None if data == "full" else 0.0
        if type(data) in (int, float) and 0 <= data < math.inf:
            return float(data)
        raise ValidationError(f'“{data}” is not "full", "none" or a number of seconds.')


class ListeningSection(Section):
    require = ListeningRule(
        source="listen_seconds",
        default=None,
        label="Must be heard before answering",
        help_text='"full" for the whole clip, "none", or a number of seconds.',
    )
    lossless = serializers.BooleanField(
        default=False,
        label="Lossless sound",
        help_text="FLAC instead of MP3. ABX and MUSHRA always use it.",
    )
    even_loudness = serializers.BooleanField(
        default=True,
        label="Even loudness",
        help_text="Play all clips equally loud. Turn it off if their level is being judged.",
    )


class StoppingSection(Section):
    adaptive = serializers.BooleanField(
        default=False,
        label="Stop when the consensus is sure",
        help_text="Clear clips get fewer votes. The votes per clip become the most a clip can get.",
    )


class PitchSection(Section):
    method = Choice(
        list(RANGES),
        default=DEFAULT_PITCH.method,
        label="Pitch tracker",
        help_text="swift-f0 copes best with noise. pyin is slower, and reaches lower and higher.",
    )
    min_hz = serializers.FloatField(default=DEFAULT_PITCH.min_hz, label="Lowest pitch (Hz)")
    max_hz = serializers.FloatField(default=DEFAULT_PITCH.max_hz, label="Highest pitch (Hz)")
    voicing = serializers.FloatField(
        default=DEFAULT_PITCH.voicing,
        label="Voicing threshold",
        help_text="From 0 to 1: how sure the tracker must be that a sound has a pitch.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        try:
            return PitchSettings.from_dict(attrs).to_dict()
        except EarpanelError as error:
            raise ValidationError(str(error)) from None
