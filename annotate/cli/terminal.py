"""Tables and sentences for a person at a terminal."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 200
_CONTROL_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL_CODES.sub("\ufffd", text)


def print_tables(tables: "Mapping[str, pd.DataFrame]", sentences: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from analysis.files.cells import is_numeric, rounded_text

    console = Console(markup=False, highlight=False, emoji=False)
    for title, frame in tables.items():
        if title:
            console.print(printable(title), style="bold")
        shown = frame.head(_MOST_ROWS)
        cells = {name: [printable(rounded_text(cell)) for cell in shown[name]] for name in shown}
        headings = {name: printable(str(name)).replace("_", " ") for name in shown}
        widths = {
            name: min(max(map(len, [*texts, *headings[name].split()]), default=0), 20)
            for name, texts in cells.items()
        }
        names = _fitting(widths, console.width)
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
        for name in names:
            justify: Any = "right" if is_numeric(shown[name]) else "left"
            table.add_column(
                headings[name], justify=justify, overflow="fold", min_width=widths[name]
            )
        for row in zip(*(cells[name] for name in names), strict=True):
            table.add_row(*row)
        console.print(table)
        if (len(shown), len(names)) != frame.shape:
            console.print(
                f"Showing {len(shown):,} of {len(frame):,} rows and {len(names):,} of "
                f"{frame.shape[1]:,} columns. Save them all with -o FILE.",
                style="dim",
            )
        console.print()
    for sentence in sentences:
        console.print(printable(sentence))


def _fitting(widths: dict[Any, int], room: int) -> list[Any]:
    """The columns that fit, in their order. The ends of intervals give way first."""
    together: dict[str, list[Any]] = {}
    for name in widths:
        together.setdefault(re.sub("_(low|high)$", " interval", str(name)), []).append(name)
    kept: list[Any] = []
    for names in sorted(together.values(), key=len):
        if kept and sum(widths[name] + 2 for name in kept + names) > room + 2:
            break
        kept += names
    return [name for name in widths if name in kept]
