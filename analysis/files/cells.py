"""One value of a table as text: in full for programs, or rounded for people."""

import datetime
import math
from typing import Any

import numpy as np
import pandas as pd


def exact_text(value: Any) -> str:
    """Text that reads back as the same value; what is missing is empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return str(value) if math.isfinite(value) else ""
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def exact_texts(column: pd.Series) -> list[str]:
    """Spends nothing on the empty cells that fill a wide table of votes."""
    floats = column.dtype == np.float64
    present = np.isfinite(column.to_numpy()) if floats else column.notna().to_numpy()
    texts = np.full(len(column), "", object)
    texts[present] = list(map(repr if floats else exact_text, column[present].tolist()))
    return texts.tolist()


def rounded_text(value: Any) -> str:
    """Three decimals; a number that would round to nothing keeps two digits."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating) and math.isfinite(value):
        return f"{value:.2g}" if 1e-12 < abs(float(value)) < 0.001 else f"{value:z.3f}"
    return exact_text(value)


def is_numeric(column: pd.Series) -> bool:
    kinds = ("integer", "floating", "mixed-integer-float")
    return pd.api.types.infer_dtype(column) in kinds
