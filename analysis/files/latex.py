"""A table for a paper: a LaTeX `tabular` with the rules of the booktabs package."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from analysis.files.cells import is_numeric, rounded_text

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row these would be read as options of the command before it.
        "[": "{[}",
        "*": "{*}",
    }
)


def latex_text(frame: pd.DataFrame, help: Mapping[str, str]) -> str:
    alignment = "".join("r" if is_numeric(column) else "l" for _, column in frame.items())
    lines = [
        r"% Needs \usepackage{booktabs}",
        *("% " + " ".join(f"{name}: {meaning}".split()) for name, meaning in help.items()),
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row(frame.columns),
        r"\midrule",
        *map(_row, frame.itertuples(index=False, name=None)),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[Any]) -> str:
    texts = (" ".join(rounded_text(cell).split()).translate(_ESCAPES) for cell in cells)
    return " & ".join(texts) + r" \\"
