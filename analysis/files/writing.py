"""Writes a table in the format that an extension names. A frame's index is never written."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.arff import arff_text
from analysis.files.cells import exact_text
from analysis.files.formulas import escape_formula
from analysis.files.latex import latex_text
from analysis.files.plain import json_text
from analysis.files.workbook import workbook_bytes

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tex": "application/x-tex; charset=utf-8",
    "arff": "text/plain; charset=utf-8",
    "json": "application/json",
}

_CHUNK_ROWS = 5000


def write_table(
    frame: pd.DataFrame, path: Path | str, *, help: Mapping[str, str] | None = None
) -> None:
    write_file(table_bytes(frame, Path(path).suffix, help=help), path)


def write_file(content: bytes, path: Path | str) -> None:
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise EarpanelError(f"{path}: cannot be written ({error.strerror}).") from error


def table_bytes(
    frame: pd.DataFrame, extension: str, *, help: Mapping[str, str] | None = None
) -> bytes:
    """`help` gives columns their meanings: a second sheet in xlsx, comments in LaTeX and ARFF."""
    meanings = {name: help[name] for name in frame.columns if help and name in help}
    match extension.lower().lstrip("."):
        case "csv" | "tsv" as kind:
            rows = frame.itertuples(index=False, name=None)
            separator = "," if kind == "csv" else "\t"
            return b"".join(csv_chunks(list(frame.columns), rows, separator=separator))
        case "xlsx":
            return workbook_bytes(frame, meanings)
        case "tex":
            return latex_text(frame, meanings).encode()
        case "arff":
            return arff_text(frame, meanings).encode()
        case "json":
            return json_text(frame).encode()
    raise EarpanelError(
        f"A table cannot be saved as “{extension}”. Use one of: {', '.join(MEDIA_TYPES)}."
    )


def csv_chunks(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], *, separator: str = ","
) -> Iterator[bytes]:
    """A CSV file in UTF-8, a few thousand rows at a time, however many rows there are.

    Excel shows accents only after a byte-order mark, which some programs take for part of the
    first name. So there is one only if the first chunk needs it.
    """
    remaining = chain([columns], rows)
    mark = codecs.BOM_UTF8
    while chunk := list(islice(remaining, _CHUNK_ROWS)):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(
            zip(*map(_column_texts, zip(*chunk, strict=True)), strict=True)
        )
        content = text.getvalue().encode()
        yield content if content.isascii() else mark + content
        mark = b""


def _column_texts(values: Sequence[Any]) -> list[str]:
    escaped = {value: escape_formula(value) for value in set(values) if isinstance(value, str)}
    return [escaped[value] if value in escaped else exact_text(value) for value in values]
