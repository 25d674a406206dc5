"""One setting in a form: the text that stands for its value, and the value of that text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.fields import empty

from annotate.studies.question_sections import ListeningRule
from annotate.studies.sections import MAX_TEXT, Paragraphs

_NUMBER = re.compile(r"-?\d*\.?\d+")
_HINTS = {"lines": "One on each line.", "pairs": "One on each line, as in: good = In tune"}


@dataclass(kw_only=True)
class Node:
    """`name` is its input's, or begins those of the inputs inside it."""

    name: str
    setting: Any
    errors: list[str] = field(default_factory=list)
    folded: bool = False
    hidden: bool = False
    when: tuple[str, list[str]] | None = None

    @property
    def label(self) -> str:
        return self.setting.label

    @property
    def help(self) -> str:
        return self.setting.help_text or ""

    @property
    def stands_out(self) -> bool:
        """It must not stay folded away."""
        return bool(self.errors)

    def fill(self, value: Any) -> None:
        raise NotImplementedError

    def read(self, post: QueryDict) -> None:
        raise NotImplementedError

    def value(self) -> Any:
        """`empty` leaves the setting out."""
        raise NotImplementedError

    def inner(self, key: Any) -> "Node | None":
        """Where an error under that key belongs."""
        return None

    def everything(self) -> Iterator["Node"]:
        """Itself and all that it holds."""
        yield self


@dataclass(kw_only=True)
class Control(Node):
    text: str = ""
    suggested: str = ""
    template = "workspace/editor/control.html"

    @property
    def widget(self) -> str:
        setting = self.setting
        widgets: list[tuple[Any, str]] = [
            (serializers.BooleanField, "checkbox"),
            (serializers.MultipleChoiceField, "checkboxes"),
            (serializers.ChoiceField, "select"),
            (serializers.ListField, "lines"),
            (serializers.DictField, "pairs"),
            ((serializers.IntegerField, serializers.FloatField), "number"),
            (Paragraphs, "paragraphs"),
        ]
        long = "prose" if getattr(setting, "max_length", None) == MAX_TEXT else "line"
        return next((widget for kind, widget in widgets if isinstance(setting, kind)), long)

    @property
    def help(self) -> str:
        return f"{super().help} {_HINTS.get(self.widget, '')}".strip()

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(self.setting.choices.items())

    @property
    def lines(self) -> list[str]:
        return [line.strip() for line in self.text.rstrip().split("\n")] if self.text else []

    @property
    def height(self) -> int:
        return min(max(len(self.lines), 4 if self.widget == "paragraphs" else 2), 12)

    @property
    def stands_out(self) -> bool:
        drawn = self.setting.default is empty
        return bool(self.errors) or not (drawn or self.text == self._text_of(empty))

    def fill(self, value: Any) -> None:
        self.text = self._text_of(value)

    def _text_of(self, value: Any) -> str:
        if value is empty:
            default = self.setting.default
            value = None if default is empty or callable(default) else default
        if isinstance(value, dict):
            return "\n".join(f"{key} = {words}" for key, words in value.items())
        if isinstance(value, list):
            return "\n".join(map(_written, value))
        return _written(value)

    def read(self, post: QueryDict) -> None:
        self.text = "\n".join(post.getlist(self.name)).replace("\r\n", "\n")

    def value(self) -> Any:
        text = self.text.strip()
        if self.widget == "checkbox":
            return bool(text)
        if self.widget == "pairs":
            return self._pairs()
        if self.widget == "lines":
            return [line for line in self.lines if line or self.setting.child.allow_blank]
        if self.widget == "checkboxes":
            return self.lines or empty
        if isinstance(self.setting, ListeningRule | serializers.FloatField):
            return float(text) if _NUMBER.fullmatch(text) else text.strip('"').lower() or empty
        return text or ("" if isinstance(self.setting, serializers.CharField) else empty)

    def _pairs(self) -> dict[str, str]:
        pairs = {}
        for line in filter(None, self.lines):
            key, sign, words = line.partition(" = " if " = " in line else "=")
            if not sign:
                self.errors.append(
                    f"“{line}” needs an equals sign between the option and its words."
                )
            elif words.strip():
                pairs[key.strip()] = words.strip()
        return pairs


def _written(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else ""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
