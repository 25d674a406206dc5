"""Numbers as people write them: with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from collections.abc import Hashable, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.reading import place

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "–", "—", "."})

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_PLAIN = re.compile(r"[0-9.,eE+-]*")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def parse_number(text: str) -> float | None:
    """The finite number that the text spells, if it spells one."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def parse_numbers(texts: Sequence[str]) -> np.ndarray:
    """`parse_number` for many texts, with NaN for None."""
    if _PLAIN.fullmatch("".join(texts)):
        with suppress(ValueError):
            numbers = np.array([text.replace(",", ".") or "nan" for text in texts], dtype=float)
            return np.where(np.isfinite(numbers), numbers, np.nan)
    return np.array([parse_number(text) for text in texts], dtype=float)


def number_text(number: float) -> str:
    """The one spelling of a number as a label: 2.0 is "2"."""
    return repr(float(number) + 0.0).removesuffix(".0")


def to_numbers(table: pd.DataFrame, column: Hashable) -> np.ndarray:
    """A column of `read_table` as floats. Empty cells, NA, NaN and the like become NaN."""
    codes, cells = pd.factorize(table[column])
    texts = cells.tolist()

    def refuse(index: int, cause: str) -> EarpanelError:
        line = table.index[np.argmax(codes == index)]
        label = column + 1 if isinstance(column, int) else f"“{column}”"
        return EarpanelError(f"{place(table, line)}, column {label}: “{texts[index]}” {cause}")

    numbers = parse_numbers(texts)
    for index in np.flatnonzero(np.isnan(numbers)).tolist():
        if texts[index].casefold() not in MISSING:
            raise refuse(index, "is not a number.")
    commas = [text for text in texts if "," in text]
    if commas and table.attrs.get("separator") != ";" and all(map(_THOUSANDS.fullmatch, commas)):
        raise refuse(
            texts.index(commas[0]),
            f"could be {commas[0].replace(',', '')} or {commas[0].replace(',', '.')}. "
            "Write it in one of these ways.",
        )
    return numbers[codes]
