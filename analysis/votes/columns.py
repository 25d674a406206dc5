"""The columns of the long table as text and as codes, whether a file or a program made it."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.cells import exact_text
from analysis.files.numbers import number_text, to_numbers
from analysis.files.reading import place

REQUIRED = ("clip", "rater", "label")
OPTIONAL = (
    "group",
    "question",
    "performer",
    "purpose",
    "excluded",
    "gold",
    "options",
    "level",
    "kind",
)
NUMERIC = ("order", "seconds")


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The known columns, with text as categories ("" for missing) that are sorted by name."""
    if missing := [name for name in REQUIRED if name not in frame]:
        raise EarpanelError(
            f"{place(frame)}: votes need the column {listed(missing)}. "
            f"The columns are {listed(frame.columns)}."
        )
    columns = {name: _categories(frame[name]) for name in REQUIRED + OPTIONAL if name in frame}
    blank = pd.Categorical.from_codes(np.zeros(len(frame), dtype=np.int8), [""], validate=False)
    columns |= {name: blank for name in OPTIONAL if name not in frame}
    columns |= {name: frame[name].array for name in NUMERIC if name in frame}
    table = pd.DataFrame(columns, index=frame.index, copy=False)
    table.attrs = frame.attrs
    return table


def codes_of(column: pd.Series) -> np.ndarray:
    return column.array.codes.astype(np.intp)


def names_of(column: pd.Series) -> np.ndarray:
    return column.array.categories.to_numpy(dtype=object)


def present(column: pd.Series) -> list[str]:
    """The texts that occur in a column of `as_text`, other than the empty one."""
    names = names_of(column)
    if len(names) > 1:
        names = names[np.bincount(codes_of(column), minlength=len(names)) > 0]
    return [name for name in names if name]


def numbers_of(rows: pd.DataFrame, column: str) -> np.ndarray:
    if column not in rows:
        return np.full(len(rows), np.nan)
    if isinstance(rows[column].dtype, pd.StringDtype):
        return to_numbers(rows.fillna({column: ""}), column)
    return pd.to_numeric(rows[column], errors="coerce").to_numpy(float, na_value=np.nan)


def text_of(value: object) -> str:
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return number_text(float(value))
    return exact_text(value)


def _categories(column: pd.Series) -> pd.Categorical:
    # Python's strings are numbered several times faster as a plain array.
    plain = getattr(column.dtype, "storage", None) == "python"
    codes, found = pd.factorize(np.asarray(column.array) if plain else column)
    texts = found.tolist()
    if set(map(type, texts)) - {str}:
        texts = [text_of(value) for value in texts]
    texts += [""] * bool((codes < 0).any())  # the code -1 then picks it
    names = sorted(dict.fromkeys(texts))
    if "".join(names).isdigit():
        names.sort(key=len)
    index = pd.Index(names, dtype=object)
    positions = index.get_indexer(pd.Index(texts, dtype=object))
    return pd.Categorical.from_codes(positions[codes], index, validate=False)
