"""Results as plain JSON values."""

import dataclasses
import datetime
import json
import math
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

_ALREADY_PLAIN = frozenset({str, int, bool, type(None)})


def plain(value: Any) -> Any:
    """Dataclasses become objects, a DataFrame a list of rows, and NaN or infinity null."""
    if type(value) in _ALREADY_PLAIN:
        return value
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, datetime.date | PurePath):
        return value.isoformat() if isinstance(value, datetime.date) else str(value)
    if isinstance(value, pd.DataFrame):
        return plain(value.to_dict("records"))
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def json_text(value: Any) -> str:
    return json.dumps(plain(value), indent=2, ensure_ascii=False) + "\n"
