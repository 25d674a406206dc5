"""Turns a column of labels, however they were typed, into positions on a scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import MISSING, number_text, parse_number, parse_numbers
from analysis.files.reading import place
from analysis.votes.scale import MOST_STEPS, Scale, make_scale, match_labels, usual_spellings
from analysis.votes.wording import counted

_STRAY_SHARE = 0.1  # words this rare among numbers are slips rather than categories


def code_labels(
    rows: pd.DataFrame, *, options: Sequence[str] | None, level: str | None
) -> tuple[Scale, np.ndarray, list[str]]:
    """The scale, each row's option (-1 for no answer), and notes on what was assumed."""
    codes, found = pd.factorize(rows["label"])
    labels = found.tolist()
    notes: list[str] = []
    numbers = parse_numbers(labels)
    known = ~np.isnan(numbers)
    slider = known.sum() > MOST_STEPS and (~known).sum() == ("" in labels)
    if slider and not options and level != "nominal":
        # Nearly every vote may differ, so spellings are not compared one by one.
        values = np.unique(numbers[known])
        scale = make_scale([number_text(value) for value in values.tolist()], level=level)
        positions = np.where(known, np.searchsorted(values, numbers), -1)
    else:
        scale, positions, notes = _categories(rows, labels, codes, options, level)
    if not level:
        notes.insert(0, _inferred(scale))
    coded = positions[codes]
    if unanswered := int((coded < 0).sum()):
        notes.append(f"Left out {counted(unanswered, 'row')} with no answer.")
    return scale, coded, notes


def _categories(
    rows: pd.DataFrame,
    labels: list[str],
    codes: np.ndarray,
    options: Sequence[str] | None,
    level: str | None,
) -> tuple[Scale, np.ndarray, list[str]]:
    """The scale, each distinct label's position on it, and notes."""
    counts = dict(zip(labels, np.bincount(codes).tolist(), strict=True))
    counts.pop("", None)

    def refuse(label: str, cause: str) -> EarpanelError:
        line = rows.index[np.argmax(codes == labels.index(label))]
        return EarpanelError(f"{place(rows, line)}: the label “{label}” {cause}")

    if options:
        spelling = match_labels(counts, options)
        for label in counts:
            if label not in spelling and label.casefold() not in MISSING:
                raise refuse(label, f"is not one of the options {listed(options)}.")
    else:
        words = [label for label in counts if parse_number(label) is None]
        if fault := _doubt(words, counts, level):
            raise refuse(*fault)
        if level not in (None, "nominal") and len(words) < len(counts):
            counts = {label: count for label, count in counts.items() if label not in words}
        spelling = usual_spellings(counts)
        options = list(dict.fromkeys(spelling.values()))
    if not spelling:
        raise EarpanelError(f"{place(rows)}: every label is empty.")

    scale = make_scale(options, level=level)
    position = {option: index for index, option in enumerate(scale.options)}
    positions = np.array([position[spelling[x]] if x in spelling else -1 for x in labels])
    respelt = sorted(x for x in spelling if x != spelling[x] and parse_number(x) is None)
    usual = dict.fromkeys(spelling[label] for label in respelt)
    return scale, positions, [f"Read {listed(respelt)} as {listed(usual)}."] if respelt else []


def _doubt(words: list[str], counts: dict[str, int], level: str | None) -> tuple[str, str] | None:
    """A label that keeps the scale from being known without asking, and why."""
    if not words or level == "nominal":
        return None
    numbers = len(counts) - len(words)
    strays = [word for word in words if word.casefold() not in MISSING]
    if level is not None:
        if strays and (numbers or len({word.casefold() for word in words}) > 2):
            return strays[0], (
                f"is not a number, so the {level} level needs the options in order (--options)."
            )
    elif numbers >= 2 and not strays:
        return words[0], (
            "stands among numbers. If it means no answer, empty those cells, or give the options "
            "(--options) or an ordered level (--level ordinal). If it is a category, use "
            "--level nominal."
        )
    elif numbers >= 3 and sum(counts[w] for w in strays) <= _STRAY_SHARE * sum(counts.values()):
        return strays[0], (
            "is not a number, as most labels are. Correct it or, if it is a category, use "
            "--level nominal."
        )
    return None


def _inferred(scale: Scale) -> str:
    if not scale.ordered:
        note = f"The labels are taken as unordered categories (nominal): {listed(scale.options)}."
        advice = " If they have an order, give it with --options and --level ordinal."
        return note + advice * (len(scale.options) > 2)
    kind = "steps of a rating scale" if scale.level == "ordinal" else "measurements"
    return (
        f"The labels are taken as {kind} from {scale.options[0]} to {scale.options[-1]} "
        f"({scale.level}). If the numbers only name categories, use --level nominal."
    )
