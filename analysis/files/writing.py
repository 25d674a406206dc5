"""Writes a table in the format that an extension names. A frame's index is never written."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.arff import arff_text
from analysis.files.cells import exact_text, exact_texts
from analysis.files.delimited import Block, csv_chunks
from analysis.files.latex import latex_text
from analysis.files.media_types import MEDIA_TYPES
from analysis.files.plain import json_text
from analysis.files.workbook import workbook_bytes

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
            names, separator = list(map(exact_text, frame.columns)), "," if kind == "csv" else "\t"
            return b"".join(csv_chunks(names, _blocks(frame), separator=separator))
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


def _blocks(frame: pd.DataFrame) -> Iterator[Block]:
    for start in range(0, len(frame), _CHUNK_ROWS):
        rows = frame.iloc[start : start + _CHUNK_ROWS]
        yield [exact_texts(column) for _, column in rows.items()]
