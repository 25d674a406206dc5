"""The columns of the long table as text and as codes, whether a file or a program made it."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.cells import exact_text
from analysis.files.numbers import number_text
from analysis.files.reading import listed, place

REQUIRED = ("clip", "rater", "label")
OPTIONAL = ("group", "question", "performer", "purpose", "excluded", "gold", "options", "level")
NUMERIC = ("order", "seconds")


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The known columns, with text as categories ("" for missing) that are sorted by name."""
    if missing := [name for name in REQUIRED if name not in frame]:
        raise EarpanelError(
            f"{place(frame)}: votes need the column {listed(missing)}. "
            f"The columns are {listed(frame.columns)}."
        )
    columns = {name: _categories(frame[name]) for name in REQUIRED + OPTIONAL if name in frame}
    blank = pd.Categorical.from_codes(np.zeros(len(frame), dtype=np.int8), [""])
    columns |= {name: blank for name in OPTIONAL if name not in frame}
    columns |= {name: frame[name].array for name in NUMERIC if name in frame}
    table = pd.DataFrame(columns, index=frame.index)
    table.attrs = frame.attrs
    return table


def codes_of(column: pd.Series) -> np.ndarray:
    return column.array.codes.astype(np.intp)


def names_of(column: pd.Series) -> np.ndarray:
    return column.array.categories.to_numpy(dtype=object)


def present(column: pd.Series) -> list[str]:
    """The texts that occur in a column of `as_text`, other than the empty one."""
    names = names_of(column)
    return [name for name in names[np.bincount(codes_of(column), minlength=len(names)) > 0] if name]


def text_of(value: object) -> str:
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return number_text(float(value))
    return exact_text(value)


def _categories(column: pd.Series) -> pd.Categorical:
    codes, found = pd.factorize(column)
    texts = [value if type(value) is str else text_of(value) for value in found.tolist()]
    texts += [""] * bool((codes < 0).any())  # the code -1 then picks it
    names = sorted(set(texts))
    if "".join(names).isdigit():
        names.sort(key=len)
    index = pd.Index(names, dtype=object)
    return pd.Categorical.from_codes(index.get_indexer(texts)[codes], index, validate=False)
