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
_MOST_REMEMBERED = 100_000


def csv_chunks(
    names: Sequence[str], blocks: Iterable[Block], *, separator: str = ","
) -> Iterator[bytes]:
    """A CSV file in UTF-8, a chunk for each block.

    Excel shows accents only after a byte-order mark, which some programs take for part of the
    first name. So there is one only if the first chunk needs it.
    """
    columns = [_Cells(separator) for _ in names]

    def lines(block: Block) -> bytes:
        cells = [column.of(values) for column, values in zip(columns, block, strict=True)]
        if len(cells) == 1:  # or a reader would skip its empty cells as blank lines
            cells = [[cell or '""' for cell in cells[0]]]
        return _LINE_END.join([*map(separator.join, zip(*cells, strict=True)), ""]).encode()

    chunks = map(lines, blocks)
    first = lines([[name] for name in names]) + next(chunks, b"")
    yield first if first.isascii() else codecs.BOM_UTF8 + first
    yield from chunks


def row_text(cells: Sequence[str], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerow(cells)
    return text.getvalue().removesuffix(_LINE_END)


class _Cells(dict[Any, str]):
    """The cell for each value that one column has lately had."""

    def __init__(self, separator: str) -> None:
        self.separator = separator

    def of(self, values: Sequence[Any]) -> Sequence[str]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if values and isinstance(values[0], str):
            text, marks = "\0".join(values), f'"{self.separator}{_LINE_END}'
            if not (may_hold_formula(text) or any(mark in text for mark in marks)):
                return values
        return list(map(self.__getitem__, values))

    def __missing__(self, value: Any) -> str:
        if isinstance(value, str):
            self[value] = value and row_text([escape_formula(value)], self.separator)
        else:
            self[value] = repr(value) if value is not None and abs(value) < math.inf else ""
        return self[value]
