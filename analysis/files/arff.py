"""A table for Weka. Numbers are numeric attributes, and all else is nominal."""

import re
from collections.abc import Mapping

import pandas as pd

from analysis.files.cells import exact_text, exact_texts, is_numeric

_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def arff_text(frame: pd.DataFrame, help: Mapping[str, str]) -> str:
    """A categorical column declares its categories in their order, even those never used."""
    lines = ["@relation earpanel", ""]
    columns = []
    for name, column in frame.items():
        texts = exact_texts(column)
        kind = "numeric"
        if not is_numeric(column):
            declared = isinstance(column.dtype, pd.CategoricalDtype)
            values = map(exact_text, column.cat.categories) if declared else sorted(set(texts))
            nominal = ",".join(_quoted(value) for value in values if value)
            kind = f"{{{nominal}}}" if nominal else "string"
            texts = [text and _quoted(text) for text in texts]
        if name in help:
            lines.append("% " + " ".join(help[name].split()))
        lines.append(f"@attribute {_quoted(str(name))} {kind}")
        columns.append([text or "?" for text in texts])
    return "\n".join([*lines, "", "@data", *map(",".join, zip(*columns, strict=True))]) + "\n"


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"[\w.+-]+", text, re.ASCII) else f"'{text.translate(_ESCAPES)}'"
