"""The same votes seen another way: a scale cut in two, or raters split by what they said."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.numbers import number_text, parse_number
from analysis.files.reading import listed
from analysis.votes.columns import text_of
from analysis.votes.scale import make_scale, usual_spellings
from analysis.votes.table import SUBGROUP, Votes

_MOST_NUMERIC_GROUPS = 3


def cut_scale(votes: Votes, threshold: float | str) -> Votes:
    """Each vote as one of two classes: "below 3", or "3 or more"."""
    scale, text = votes.scale, text_of(threshold)
    if not (scale.ordered or scale.numeric):
        raise EarpanelError(
            f"The labels {listed(scale.options)} have no order, so they cannot be cut. "
            "Give their order with --options and --level ordinal."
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

    Numbers, such as years of training, are split at the raters' median. Each group is split apart
    ("volunteer: 5 or more") and can still be named whole; one that was not asked stays as it is.
    """
    said = {text_of(rater): text_of(answer) for rater, answer in answers.items()}
    texts = [said.get(name, "") for name in votes.written_names]
    if not any(texts):
        raise EarpanelError(f"None of the raters {listed(votes.raters, most=3)} has an answer.")
    classes = _classes([text for text in texts if text])
    asked = {group for group, text in zip(votes.groups, texts, strict=True) if text}
    groups = [
        (group and f"{group}{SUBGROUP}") + classes.get(text, "no answer")
        if group in asked
        else group
        for group, text in zip(votes.groups, texts, strict=True)
    ]
    note = f"Raters are split by their answers into {listed(sorted(set(groups)))}."
    return replace(votes, groups=np.array(groups, dtype=object), notes=(*votes.notes, note))


def _classes(texts: list[str]) -> dict[str, str]:
    numbers = np.array([parse_number(text) for text in texts], dtype=float)
    known = np.unique(numbers[~np.isnan(numbers)])
    classes = usual_spellings(pd.Series(texts).value_counts().to_dict())
    if len(known) > _MOST_NUMERIC_GROUPS:
        at = max(known[known >= np.nanmedian(numbers)][0], known[1])
        for text, number in zip(texts, numbers, strict=True):
            if not np.isnan(number):
                name = number_text(at)
                classes[text] = f"below {name}" if number < at else f"{name} or more"
    return classes
