"""Stored tables as a person reads them: rounded, with each interval beside its value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

_CLIP_COLUMNS = ("clip", "other_clip")
_USERS_COLUMNS = ("counts", "percentages")
_PROSE_LENGTH = 60


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    clip: bool = False
    style: str = ""


@dataclass(frozen=True)
class ShownTable:
    name: str
    title: str
    meaning: str
    headings: list[Cell]
    help: list[tuple[str, str]]
    rows: list[list[Cell]]
    total: int


def shown(table: Mapping[str, Any], *, most: int | None) -> ShownTable:
    columns, rows = table["columns"], table["rows"][:most]
    titles = table.get("headings") or [_heading(column, table) for column in columns]
    intervals = _intervals(columns)
    ends = {place for low in intervals.values() for place in (low, low + 1)}
    kept = [place for place in range(len(columns)) if place not in ends]
    styles = {place: _style([row[place] for row in rows]) for place in kept}
    help = table.get("help") or {}
    return ShownTable(
        name=table["name"],
        title=table["title"],
        meaning=table["meaning"],
        headings=[
            Cell(titles[place], "95% interval" * (place in intervals), style=styles[place])
            for place in kept
        ],
        help=[(titles[place], help[columns[place]]) for place in kept if columns[place] in help],
        rows=[
            [
                Cell(
                    text_of(row[place]),
                    interval_text(*row[intervals[place] :][:2]) if place in intervals else "",
                    clip=columns[place] in _CLIP_COLUMNS,
                    style=styles[place],
                )
                for place in kept
            ]
            for row in rows
        ],
        total=len(table["rows"]),
    )


def text_of(value: Any) -> str:
    from analysis.files.cells import rounded_text

    return rounded_text(value)


def interval_text(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{text_of(low)} to {text_of(high)}"


def _heading(column: str, table: Mapping[str, Any]) -> str:
    """A contingency table's columns are users' words, which stay as they were written."""
    if table["name"] in _USERS_COLUMNS or column in ("p", "p_holm"):
        return column
    return column[:1].upper() + column[1:].replace("_", " ")


def _intervals(columns: Sequence[str]) -> dict[int, int]:
    """The place of each value that has an interval, and that of its lower end."""
    found = {}
    for place, (low, high) in enumerate(pairwise(columns)):
        stem = low.removesuffix("low")
        if place and low.endswith("low") and high == f"{stem}high":
            if not stem:
                found[columns.index("label") if "tied" in columns else place - 1] = place
            elif stem[:-1] in columns:
                found[columns.index(stem[:-1])] = place
    return found


def _style(values: list[Any]) -> str:
    given = [value for value in values if value is not None]
    if given and all(type(value) in (int, float) for value in given):
        return "number"
    return "prose" if any(len(str(value)) > _PROSE_LENGTH for value in given) else ""
