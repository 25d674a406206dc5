"""The rows of a text table or a workbook, as text, each with its line number."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from analysis.errors import EarpanelError

MAX_BYTES = 300 * 2**20
MAX_LINES = 5_000_000
MAX_CELLS = 30_000_000
MAX_CHARACTERS = csv.field_size_limit()
HEAD_ROWS = 50
HELP_SHEET = "Column help"

Row = tuple[int, Sequence[str]]
Fit = Callable[[Sequence[Row]], int]
"""How many of the column names that the reader expects stand together in one of these rows."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00\u200b\ufeff]")
_BINARY = re.compile("[\x01-\x08]|\x00.\x00.\x00")


def tidy(text: str) -> str:
    """Text without the differences that nobody can see: outer spaces, how accents are stored."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Among all code pages, a table with few accented letters is usually guessed wrong, and
    # among these three, `best()` still takes some UTF-8 for Windows-1252.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1e9)
    text = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if text is None or _BINARY.search(str(text), 0, 1000):
        raise EarpanelError(f"{name}: this is not a table. Save it as CSV (UTF-8) or xlsx.")
    return str(text)


def find_separator(text: str, fit: Fit, *, spaces: bool) -> str:
    """The separator that reveals the expected columns or, failing that, splits rows evenly."""
    lines = text[: 2**20].splitlines()[:HEAD_ROWS]

    def merit(separator: str) -> tuple[int, int]:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0, 0
        split = [row for row in rows if len(row) > 1]
        widths = Counter(len(row) for row in split)
        # Half the rows are enough, or decimal commas and a title with a comma would outvote ";".
        even = 2 * max(widths.values(), default=0) > sum(any(row) for row in rows)
        return fit(list(enumerate(split))), even

    best = max("\t;,|" + " " * spaces, key=merit)
    return best if any(merit(best)) else ","


def text_rows(text: str, separator: str, name: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise EarpanelError(
            f"{name}, line {line}: a quotation mark is not closed where its cell ends, "
            f"or a cell has more than {MAX_CHARACTERS:,} characters."
        ) from error


def sheet_rows(content: bytes, fit: Fit, name: str) -> Iterator[Row]:
    """The rows of the visible sheet that has the expected columns, or else of the first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_unpacked_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(about.name, load_merged_cells=False)
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible and about.name != HELP_SHEET
        ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise EarpanelError(f"{name}: this workbook cannot be opened ({error}).") from error

    def rows(sheet: int) -> Iterator[Row]:
        for line, cells in enumerate(sheets[sheet].iter_rows(), start=1):
            yield line, [_cell_text(cell) for cell in cells]

    fits = {i: fit(list(islice(rows(i), HEAD_ROWS))) for i, s in enumerate(sheets) if s.start}
    best = [i for i in fits if fits[i] == max(fits.values())]
    if len(best) > 1 and fits[best[0]]:
        names = ", ".join(f"“{sheets[i].name}”" for i in best)
        raise EarpanelError(
            f"{name}: the sheets {names} could each be the table. Put all the rows on one sheet."
        )
    return rows(best[0]) if best else iter(())


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _check_unpacked_size(content: bytes, name: str) -> None:
    """A small workbook can unpack to a huge one, and a sheet is held as one full rectangle."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > 2 * MAX_BYTES:
            raise EarpanelError(f"{name}: this workbook is too large. Save the table as CSV.")
        for part in archive.infolist():
            with archive.open(part) as stream:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
            if corner is None:
                continue
            width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MAX_CELLS:
                raise EarpanelError(
                    f"{name}: a sheet reaches to cell {(corner[1] + corner[2]).decode()}, which "
                    f"makes more than {MAX_CELLS:,} cells. Save the table as CSV."
                )
