"""The same votes seen another way: a scale cut in two, or raters split by what they said."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import number_text, parse_numbers
from analysis.votes.columns import text_of
from analysis.votes.scale import make_scale, usual_spellings
from analysis.votes.table import SUBGROUP, Votes

_MOST_NUMERIC_GROUPS = 3


def cut_scale(votes: Votes, threshold: float | str) -> Votes:
    """Each vote as one of two classes: "below 3", or "3 or more"."""
    scale, text = votes.scale, text_of(threshold)
    if not (scale.ordered or scale.numeric):
        raise EarpanelError(
            f"The labels {listed(scale.options)} have no order, so they cannot be cut."
        )
    at = scale.value_of(text)
    if at is None or not scale.values.min() < at <= scale.values.max():
        raise EarpanelError(
            f"A cut at “{text}” does not divide a scale from {scale.options[0]} to "
            f"{scale.options[-1]}. Give the lowest label of the upper class."
        )
    name = number_text(at) if scale.numeric else scale.options[int(at) - 1]
    upper = (scale.values >= at).astype(np.intp)
    return replace(
        votes,
        scale=make_scale([f"below {name}", f"{name} or more"], level="nominal"),
        code=upper[votes.code],
        again=np.where(votes.again < 0, -1, upper[votes.again]),
        gold=votes.gold.assign(
            given=1.0 + (votes.gold["given"] >= at), right=1.0 + (votes.gold["right"] >= at)
        ),
    )


def split_raters(votes: Votes, answers: pd.Series) -> Votes:
    """Groups of raters by one questionnaire answer, given as a Series by rater.

    Numbers, such as years of training, are split at each group's median. A group is split apart
    ("volunteer: 5 or more") and can still be named whole; one that was not asked stays as it is.
    """
    said = {text_of(rater): text_of(answer) for rater, answer in answers.items()}
    texts = [said.get(name, "") for name in votes.written_names]
    if not any(texts):
        raise EarpanelError(f"None of the raters {listed(votes.raters, most=3)} has an answer.")
    classes = _classes(texts, votes.groups)
    asked = {group for group, text in zip(votes.groups, texts, strict=True) if text}
    groups = [
        (group and f"{group}{SUBGROUP}") + (name or "no answer") if group in asked else group
        for group, name in zip(votes.groups, classes, strict=True)
    ]
    note = f"Raters are split by their answers into {listed(sorted(set(groups)))}."
    return replace(votes, groups=np.array(groups, dtype=object), notes=(*votes.notes, note))


def _classes(texts: list[str], groups: np.ndarray) -> np.ndarray:
    """Each rater's class; "" for no answer."""
    spellings = usual_spellings(Counter(texts))
    classes = np.array([spellings[text] for text in texts], dtype=object)
    numbers = parse_numbers(texts)
    known = ~np.isnan(numbers)
    if len(np.unique(numbers[known])) > _MOST_NUMERIC_GROUPS:
        for group in set(groups[known]):
            own = known & (groups == group)
            values = np.unique(numbers[own])
            # Never the least value, which would leave the lower class empty.
            at = max(values[values >= np.median(numbers[own])][0], values[:2][-1])
            name = number_text(at)
            classes[own] = np.where(numbers[own] < at, f"below {name}", f"{name} or more").tolist()
    return classes
