"""What a study asks and of whom, as a researcher writes it down, and its checking."""

import difflib
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from analysis.errors import EarpanelError
from annotate.studies.models import NAME_LENGTH, Group
from annotate.studies.questions import KINDS

MAX_TEXT = 20_000
MAX_OPTIONS = 101
MAX_VOTES_PER_CLIP = 100_000
NAME = re.compile(r"\w[\w .-]*\Z")
NAME_RULE = "Use letters, digits, spaces, dots and hyphens, starting with a letter or digit."


class Section(serializers.Serializer):
    """Refuses keys that it does not know, since a misspelt one would silently do nothing."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, Mapping):
            for key in sorted(data.keys() - self.fields.keys()):
                similar = difflib.get_close_matches(key.lower(), self.fields, n=1)
                known = ", ".join(self.fields)
                hint = f"Did you mean {similar[0]}?" if similar else f"Known here: {known}."
                raise ValidationError({key: [f"This is not a setting. {hint}"]})
        return super().to_internal_value(data)


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        if str(data).strip().lower() not in self.choices:
            raise ValidationError(f"“{data}” is not one of: {', '.join(self.choices)}.")
        return str(data).strip().lower()


class Name(serializers.RegexField):
    def __init__(self) -> None:
        super().__init__(NAME, max_length=60, error_messages={"invalid": NAME_RULE})


class ListeningRule(serializers.Field):
    def to_internal_value(self, data: Any) -> float | None:
        if data in ("full", "none"):
            return None if data == "full" else 0.0
        if type(data) in (int, float) and 0 <= data < math.inf:
            return float(data)
        raise ValidationError(f'“{data}” is not "full", "none" or a number of seconds.')


class QuestionSection(Section):
    name = Name()
    prompt = serializers.CharField(max_length=MAX_TEXT)
    kind = Choice(list(KINDS), default="choice")
    options = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH), min_length=2, max_length=MAX_OPTIONS
    )
    captions = serializers.DictField(
        child=serializers.CharField(max_length=NAME_LENGTH), default=dict
    )
    required = serializers.BooleanField(default=True)  # type: ignore[assignment]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        _refuse_repeats(attrs["options"], "options")
        if problem := KINDS[attrs["kind"]].problem_with(attrs["options"]):
            raise ValidationError({"options": [problem]})
        for option in sorted(attrs["captions"].keys() - set(attrs["options"])):
            raise ValidationError({"captions": [f"“{option}” is not one of the options."]})
        return attrs


class GroupSection(Section):
    access = Choice(Group.Access.values, default=Group.Access.LINK.value)
    votes_per_clip = serializers.IntegerField(min_value=0, max_value=MAX_VOTES_PER_CLIP)
    clips_per_rater = serializers.IntegerField(min_value=1, max_value=10**9, default=None)
    invite = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH), default=list
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["invite"] and attrs["access"] != Group.Access.INVITE:
            raise ValidationError({"invite": ['Personal links need access = "invite".']})
        return attrs


class ListeningSection(Section):
    require = ListeningRule(source="listen_seconds", required=False)
    lossless = serializers.BooleanField(required=False)
    even_loudness = serializers.BooleanField(required=False)


class Definition(Section):
    title = serializers.CharField(max_length=NAME_LENGTH)
    consent = serializers.CharField(max_length=MAX_TEXT, required=False, allow_blank=True)
    instructions = serializers.CharField(max_length=MAX_TEXT, required=False, allow_blank=True)
    simulated = serializers.BooleanField(required=False)
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    questions = QuestionSection(many=True, allow_empty=False)
    groups = serializers.DictField(child=GroupSection(), default=dict)
    listening = ListeningSection(source="*", required=False)
    pitch = serializers.DictField(default=dict)

    def validate_questions(self, questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
        _refuse_repeats([question["name"] for question in questions], "name")
        return questions

    def validate_groups(self, groups: dict[str, Any]) -> dict[str, Any]:
        for name in groups:
            Name().run_validation(name)
        _refuse_repeats(list(groups), "name")
        return groups


def checked(section: Section, *, source: str) -> dict[str, Any]:
    """A section's values, or an error that lists every fault with its place."""
    if section.is_valid():
        return section.validated_data
    raise EarpanelError("\n".join(f"{source}: {fault}" for fault in _faults(section.errors, ())))


def _faults(errors: Any, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(errors, str):
        yield f"{' > '.join(place)}: {errors}" if place else errors
    elif isinstance(errors, Mapping):
        for key, inner in errors.items():
            step = f"number {key + 1}" if isinstance(key, int) else key
            yield from _faults(inner, place if key == "non_field_errors" else (*place, step))
    else:
        for index, inner in enumerate(errors):
            yield from _faults(inner if isinstance(inner, str) else {index: inner}, place)


def _refuse_repeats(names: list[str], key: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise ValidationError({key: [f"“{name}” is given twice."]})
        seen.add(name.casefold())
