"""A questionnaire as plain data, the checking of its answers, and its subscales' scores."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypedDict

KINDS = ("choice", "scale", "number", "text")
LONGEST_ANSWER = 2000


class Item(TypedDict):
    name: str
    prompt: str
    kind: str
    options: list[str]
    """The answers as they are stored. A scale's are numbers."""
    captions: list[str]
    """The words shown for each option, or "" to show the option itself."""
    low: float | None
    high: float | None
    """With `low`, the limits of a number, if it has any."""
    subscale: str
    reverse: bool
    required: bool


def problem_with(item: Item, answer: str) -> str | None:
    """Why an answer cannot be taken: "required", "option", "number", "range" or "long"."""
    if not answer.strip():
        return "required" if item["required"] else None
    if len(answer) > LONGEST_ANSWER:
        return "long"
    if item["options"]:
        return None if answer in item["options"] else "option"
    if item["kind"] != "number":
        return None
    number, low, high = _number(answer), item["low"], item["high"]
    if number is None:
        return "number"
    outside = (low is not None and number < low) or (high is not None and number > high)
    return "range" if outside else None


def score_subscales(items: Sequence[Item], answers: Mapping[str, str]) -> dict[str, float | None]:
    """Each subscale's mean, with reverse-keyed items turned over; None if most are unanswered."""
    scores = defaultdict(list)
    for item in items:
        if item["subscale"]:
            scores[item["subscale"]].append(_score(item, answers.get(item["name"], "")))
    means: dict[str, float | None] = {}
    for subscale, each in scores.items():
        given = [score for score in each if score is not None]
        means[subscale] = sum(given) / len(given) if 2 * len(given) >= len(each) else None
    return means


def _score(item: Item, answer: str) -> float | None:
    number = None if problem_with(item, answer) else _number(answer)
    if number is None or not item["reverse"]:
        return number
    ends = [float(option) for option in item["options"]] or [item["low"] or 0, item["high"] or 0]
    return min(ends) + max(ends) - number


def _number(answer: str) -> float | None:
    try:
        number = float(answer.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
