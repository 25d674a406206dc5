"""The kinds of question: which options each may have, and how its votes are measured."""

import math
from string import digits


class Choice:
    level = "nominal"
    """The level of measurement that agreement is computed at."""

    def problem_with(self, options: list[str]) -> str | None:
        return None

    def keys_for(self, options: list[str]) -> list[str]:
        """A digit is its own key. Other options are counted from 1, if that cannot mislead."""
        if any(option.isdigit() for option in options):
            return [option if option in list(digits) else "" for option in options]
        return [str(number) if number <= 9 else "" for number in range(1, len(options) + 1)]


class Scale(Choice):
    level = "ordinal"

    def problem_with(self, options: list[str]) -> str | None:
        try:
            points = [float(option) for option in options]
        except ValueError:
            return "A scale's options are numbers, such as [1, 2, 3]. Put its words in captions."
        if points != sorted(set(points)) or not all(map(math.isfinite, points)):
            return "A scale's options must rise from first to last."
        return None


KINDS = {"choice": Choice(), "scale": Scale()}
