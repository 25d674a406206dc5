"""Tells a wide table's votes from what people keep beside them: totals, row numbers, metadata."""

import re

import numpy as np
import pandas as pd

from analysis.files.numbers import MISSING, parse_number, parse_numbers
from analysis.files.reading import column_key

_SUMMARY = re.compile(
    r"((overall|grand|row|clip|score|rating)_)?(mean|average|avg|median|totals?|sum|majority|consensus|st_?dev|std|variance"
    r"|standard_deviation)\.?(_(score|rating|vote|label|grade|dev)s?)?:?"
)
_ROW_NUMBERS = re.compile(r"column_1|unnamed:_0|id|index|no\.?|nr\.?|number|row|#")
_REMARKS = re.compile(r"notes?|comments?|remarks?|date|time(stamp)?|truth|email(_address)?")


def summaries(names: list[str]) -> list[str]:
    """The names of rows or columns that sum up the others."""
    found = [name for name in names if _SUMMARY.fullmatch(column_key(name))]
    # Without a mean beside it, SD is as likely to be somebody's initials.
    return found + [name for name in names if found and column_key(name) == "sd"]


def is_row_number(name: str) -> bool:
    return bool(_ROW_NUMBERS.fullmatch(column_key(name)))


def is_remark(name: str) -> bool:
    return bool(_REMARKS.fullmatch(column_key(name)))


def stranger(answers: pd.DataFrame) -> str | None:
    """A column of words that no other uses, such as titles, or of far larger numbers: years."""
    used = {
        name: {cell.casefold() for cell in set(cells.tolist())} - MISSING
        for name, cells in answers.items()
    }
    columns = pd.Series([cell for cells in used.values() for cell in cells]).value_counts()
    lone = set(columns.index[columns == 1])
    sizes = {}
    for name, cells in used.items():
        numbers = np.abs(parse_numbers(list(cells)))
        words = np.isnan(numbers)
        # On a slider no two raters need share a value, and one slip does not make titles of them.
        if len(cells) > 1 and cells <= lone and words.mean() >= 0.5:
            return name
        if not words.all():
            sizes[name] = numbers[~words]
    if len(sizes) > 2:
        *_, second, first = sorted(sizes, key=lambda name: sizes[name].max())
        if np.median(sizes[first]) > max(3 * sizes[second].max(), 10):
            return first
    return None


def looks_like_votes(names: list[str], answers: pd.DataFrame) -> bool:
    """Whether supposed names are numbers in no order, and of the size of the votes."""
    if None in map(parse_number, names):
        return False
    numbers, votes = parse_numbers(names), parse_numbers(pd.unique(answers.to_numpy().ravel()))
    votes = votes[~np.isnan(votes)]
    numbering = (np.diff(numbers) > 0).all() or np.ptp(numbers) == len(set(numbers)) - 1
    if (numbering and (numbers % 1 == 0).all() and len(set(names)) == len(names)) or not len(votes):
        return False
    return bool(votes.min() <= np.median(numbers) <= votes.max())
