"""Writes CSV a block of rows at a time, in flat memory and without loading pandas.

A block is held column by column. Most columns have few different values, so each value is turned
into a cell once, which is several times quicker than giving every row to `csv.writer`.
"""

import codecs
import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from analysis.files.formulas import escape_formula, may_hold_formula

Block = Sequence[Sequence[Any]]
"""Columns of one length. Each holds text alone, or numbers of one type and None."""

_LINE_END = "\r\n"


def csv_chunks(
    names: Sequence[str], blocks: Iterable[Block], *, separator: str = ","
) -> Iterator[bytes]:
    """A CSV file in UTF-8, a chunk for each block.

    Excel shows accents only after a byte-order mark, which some programs take for part of the
    first name. So there is one only if the first chunk needs it.
    """
    chunks = (_lines(block, separator) for block in blocks)
    first = _lines([[name] for name in names], separator) + next(chunks, b"")
    yield first if first.isascii() else codecs.BOM_UTF8 + first
    yield from chunks


def row_text(cells: Sequence[str], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerow(cells)
    return text.getvalue().removesuffix(_LINE_END)


def _lines(block: Block, separator: str) -> bytes:
    columns = [_cells(values, separator) for values in block]
    if len(columns) == 1:  # or a reader would skip its empty cells as blank lines
        columns = [[cell or '""' for cell in columns[0]]]
    return _LINE_END.join([*map(separator.join, zip(*columns, strict=True)), ""]).encode()


def _cells(values: Sequence[Any], separator: str) -> Sequence[str]:
    if values and isinstance(values[0], str):
        text = "\0".join(values)
        if not (may_hold_formula(text) or any(mark in text for mark in f'"{separator}\r\n')):
            return values
        cells = {
            value: value and row_text([escape_formula(value)], separator) for value in {*values}
        }
    else:
        cells = {n: repr(n) if n is not None and abs(n) < math.inf else "" for n in {*values}}
    return list(map(cells.__getitem__, values))
