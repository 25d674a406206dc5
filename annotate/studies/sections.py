"""What every part of a study's definition is made of, and how its faults are reported."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.fields import empty

from analysis.errors import EarpanelError
from annotate.studies.models import NAME_LENGTH

MAX_TEXT = 20_000
MAX_COUNT = 10**9
NAME = re.compile(r"\A\w[\w .-]*\Z")
NAME_RULE = "Use letters, digits, spaces, dots and hyphens, starting with a letter or digit."


class Section(serializers.Serializer):
    """Refuses keys that it does not know, since a misspelt one would silently do nothing."""

    def run_validation(self, data: Any = empty) -> Any:
        """A section that is left out has its defaults."""
        return super().run_validation({} if data is empty else data)

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, Mapping):
            for key in sorted(data.keys() - self.fields.keys()):
                similar = difflib.get_close_matches(key.lower(), self.fields, n=1)
                known = ", ".join(self.fields)
                hint = f"Did you mean {similar[0]}?" if similar else f"Known here: {known}."
                raise ValidationError({key: [f"This is not a setting. {hint}"]})
        return super().to_internal_value(data)


class Sections(serializers.ListSerializer[Any]):
    """A list of sections of one kind, its `child`."""


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        if str(data).strip().lower() not in self.choices:
            known = ", ".join(filter(None, self.choices))
            raise ValidationError(f"“{data}” is not one of: {known}.")
        return str(data).strip().lower()


class Name(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(NAME, max_length=60, error_messages={"invalid": NAME_RULE}, **options)


class Line(serializers.CharField):
    """Optional text on one line."""

    def __init__(self, *, default: str = "", max_length: int = NAME_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, allow_blank=True, default=default, **options)


class Paragraphs(Line):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_TEXT, **options)


class Lines(serializers.ListField):
    def __init__(self, *, allow_blank: bool = False, **options: Any) -> None:
        line = serializers.CharField(max_length=NAME_LENGTH, allow_blank=allow_blank)
        super().__init__(child=line, default=list, **options)


class Count(serializers.IntegerField):
    """A whole number that may be left out."""

    def __init__(self, *, min_value: int = 1, max_value: int = MAX_COUNT, **options: Any) -> None:
        super().__init__(
            min_value=min_value, max_value=max_value, allow_null=True, default=None, **options
        )


class Number(serializers.FloatField):
    """A number that may be left out."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            min_value=-MAX_COUNT, max_value=MAX_COUNT, allow_null=True, default=None, **options
        )


def checked(section: Section, *, source: str) -> dict[str, Any]:
    """A section's values, or an error that lists every fault with its place."""
    if section.is_valid():
        return section.validated_data
    raise EarpanelError("\n".join(f"{source}: {fault}" for fault in _faults(section.errors, ())))


def refuse_repeats(names: Iterable[str], key: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise ValidationError({key: [f"“{name}” is given twice."]})
        seen.add(name.casefold())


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
