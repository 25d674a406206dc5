"""Reads a user's table, as people really save it, with every cell as text.

A table's index holds the file's line numbers and `attrs["source"]` its name, so that any later
check can say where a fault lies (`place`). An empty cell is "", and nothing is taken for a number
or for a missing value: `007` and `NA` stay as they are.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import median_low

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.formulas import unescape_formula
from analysis.files.rows import (
    HEAD_ROWS,
    MAX_BYTES,
    MAX_CELLS,
    MAX_LINES,
    Row,
    decode,
    find_separator,
    sheet_rows,
    text_rows,
    tidy,
)

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BATCH_ROWS = 250  # few enough to be freed before the garbage collector has to look at them


def read_table(
    path: Path | str, *, expect: Collection[str] = (), header: bool = True, name: str | None = None
) -> pd.DataFrame:
    """Reads a CSV, TSV or workbook. `name` is what messages call the file.

    `expect` lists column names, in lower case with underscores, that the table may have. They
    find the header under a title and the right sheet, and are matched in any letter case. Without
    a `header`, columns are numbered from 0, and spaces may separate them.
    """
    name = name or str(path)
    content = read_content(path, name)

    def fit(rows: Sequence[Row]) -> int:
        return max((_expected(cells, expect) for _, cells in rows), default=0)

    separator = None
    if content.startswith(_WORKBOOK_SIGNATURES):
        rows = sheet_rows(content, fit, name)
    else:
        if max(map(content.count, (b"\n", b"\r"))) > MAX_LINES:
            raise EarpanelError(f"{name}: a table may have at most {MAX_LINES:,} lines.")
        text = decode(content, name)
        separator = find_separator(text, fit, spaces=not header)
        _check_cells(text.count(separator) * (separator != " ") + text.count("\n"), name)
        rows = text_rows(text, separator, name)

    head = list(islice((row for row in rows if _extent(row[1])), HEAD_ROWS))
    if not head:
        raise EarpanelError(f"{name}: the file is empty.")
    start = _find_header(head, expect) + 1 if header else 0
    table = _gather(chain(head[start:], rows), name, escaped=separator is not None)
    table.attrs.update(source=name, separator=separator)
    if table.empty:
        raise EarpanelError(f"{name}: there are no rows under the header.")
    return _name_columns(table, head[start - 1], expect) if header else table


def read_content(path: Path | str, name: str) -> bytes:
    try:
        with Path(path).open("rb") as file:
            too_large = Path(path).stat().st_size > MAX_BYTES
            content = b"" if too_large else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise EarpanelError(f"{name}: cannot be read ({error.strerror}).") from error
    if too_large or len(content) > MAX_BYTES:
        raise EarpanelError(f"{name}: a table may be at most {MAX_BYTES // 2**20} MB.")
    return content


def place(table: pd.DataFrame, line: object = None) -> str:
    """Where a row of a table came from, to start a message with: "votes.csv, line 7"."""
    source = table.attrs.get("source", "The table")
    return source if line is None or table.index.name != "line" else f"{source}, line {line}"


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", tidy(name).casefold())


def _expected(cells: Sequence[str], expect: Collection[str]) -> int:
    return len({column_key(cell) for cell in cells}.intersection(expect)) if expect else 0


def _extent(cells: Sequence[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if tidy(cells[i - 1])), 0)


def _find_header(head: list[Row], expect: Collection[str]) -> int:
    """The row with most of the expected names; else the first that is as wide as most rows."""
    usual = median_low(_extent(cells) for _, cells in head)

    def merit(index: int) -> tuple[int, bool]:
        cells = head[index][1]
        return _expected(cells, expect) * (_extent(cells) >= min(usual, 2)), _extent(cells) >= usual

    return max(range(len(head)), key=merit)


def _check_cells(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise EarpanelError(f"{name}: a table may have at most {MAX_CELLS:,} cells.")


def _gather(rows: Iterator[Row], name: str, *, escaped: bool) -> pd.DataFrame:
    """The rows that hold anything, as a table in which equal cells share one string."""

    class Tidied(dict[str, str]):
        def __missing__(self, cell: str) -> str:
            self[cell] = text = unescape_formula(tidy(cell)) if escaped else tidy(cell)
            return text

    tidied = Tidied().__getitem__
    lines: list[int] = []
    columns: list[list[str]] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        numbers, cells = zip(*batch, strict=True)
        width = max(len(columns), *map(len, cells))
        _check_cells(width * (len(lines) + len(batch)), name)
        columns.extend([""] * len(lines) for _ in range(width - len(columns)))
        parts = zip_longest(*cells, fillvalue="")
        for column in columns:
            column.extend(map(tidied, next(parts, [""] * len(batch))))
        lines.extend(numbers)

    while columns and not any(columns[-1]):
        columns.pop()
    index = pd.Index(lines, name="line", dtype=np.int64)
    table = pd.DataFrame(dict(enumerate(columns)), index=index, dtype="str")
    filled = np.fromiter(map(any, zip(*columns, strict=True)), dtype=bool)
    return table if filled.all() else table[filled]


def _name_columns(table: pd.DataFrame, header: Row, expect: Collection[str]) -> pd.DataFrame:
    line, cells = header
    width = _extent(cells)
    if table.shape[1] > width:
        beyond = (table.iloc[:, width:] != "").any(axis=1).idxmax()
        raise EarpanelError(
            f"{place(table, beyond)}: the row has more cells than the header on line {line} has "
            "names. Name every column, and put quotes around a cell that holds the separator."
        )
    table = table.reindex(columns=range(width), fill_value="")
    names = {}
    for position, cell in enumerate(cells[:width]):
        if column_key(cell) in expect:
            names[position] = column_key(cell)
        elif tidy(cell) or (table[position] != "").any():
            names[position] = unescape_formula(tidy(cell)) or f"column {position + 1}"
    table = table[list(names)].rename(columns=names)
    if table.columns.has_duplicates:
        twice = listed(table.columns[table.columns.duplicated()].unique())
        raise EarpanelError(f"{place(table, line)}: more than one column is called {twice}.")
    return table
