"""A table as an xlsx workbook, in which text is only ever text."""

import io
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.cells import exact_text
from analysis.files.rows import HELP_SHEET

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_575, 16_384, 32_767


def workbook_bytes(frame: pd.DataFrame, help: Mapping[str, str]) -> bytes:
    import xlsxwriter

    if len(frame) > _MAX_ROWS or frame.shape[1] > _MAX_COLUMNS:
        raise EarpanelError(
            f"A table of {len(frame):,} rows and {frame.shape[1]:,} columns does not fit on a "
            "spreadsheet. Save it as CSV."
        )
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        _add_sheet(book, "Table", frame)
        if help:
            _add_sheet(book, HELP_SHEET, pd.DataFrame(help.items(), columns=["column", "meaning"]))
    return content.getvalue()


def _add_sheet(book: Any, title: str, frame: pd.DataFrame) -> None:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    for position, (name, column) in enumerate(frame.head(100).items()):
        widths = [len(value) for value in (str(name), *column) if isinstance(value, str)]
        sheet.set_column(position, position, min(max(8, *widths) + 2, 60))
        _write_text(sheet, 0, position, str(name), bold)
    for row, values in enumerate(frame.itertuples(index=False, name=None), start=1):
        for position, value in enumerate(values):
            if isinstance(value, bool | np.bool_):
                sheet.write_boolean(row, position, bool(value))
            elif isinstance(value, int | float | np.number) and math.isfinite(value):
                sheet.write_number(row, position, value)
            elif text := exact_text(value):
                _write_text(sheet, row, position, text)


def _write_text(sheet: Any, row: int, position: int, text: str, style: Any = None) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise EarpanelError(
            f"Row {row + 1} has a text that is too long for a spreadsheet cell. Save it as CSV."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and write it unescaped.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, position, text, style)
