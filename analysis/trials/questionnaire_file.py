"""Reads a researcher's questionnaire from a table with one row an item."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import number_text, parse_number
from analysis.files.reading import column_key, place, read_table
from analysis.trials.questionnaire import KINDS, Item
from analysis.votes.scale import MOST_STEPS, parse_options, usual_spellings

MOST_ITEMS = 300
LONGEST_NAME = 60

_COLUMNS = {
    "prompt": ("prompt", "question", "text", "wording", "item"),
    "name": ("name", "id", "code", "variable", "item"),
    "kind": ("kind", "type"),
    "options": ("options", "choices", "answers", "labels"),
    "scale": ("scale", "range"),
    "subscale": ("subscale", "sub_scale", "factor"),
    "reverse": ("reverse", "reversed", "reverse_keyed", "reverse_scored"),
    "required": ("required",),
}
_YES = ("yes", "y", "true", "1", "1.0", "x", "r", "sí", "si", "verdadero")
_NO = ("no", "n", "false", "0", "0.0", "falso")
_RANGE = re.compile(r"(.+?)\s*(?:\bto\b|\.\.+|…|[-–—])\s*(.+)", re.IGNORECASE)
_NUMBERED = re.compile(r"([^=]+?)\s*=\s*(.*)", re.DOTALL)


def read_questionnaire(path: Path | str, name: str | None = None) -> list[Item]:
    """The items of a CSV file or workbook. `name` is what messages call the file."""
    table = read_table(path, expect={n for names in _COLUMNS.values() for n in names}, name=name)
    columns: dict[str, str] = {}
    for role, names in _COLUMNS.items():
        columns |= dict.fromkeys([n for n in names if n in table and n not in columns][:1], role)
    if "prompt" not in columns.values():
        raise EarpanelError(
            f"{place(table)}: a questionnaire needs a column “prompt”, with each item's words. "
            f"Its columns are {listed(table.columns)}."
        )
    _check_others(table, columns)
    if len(table) > MOST_ITEMS:
        raise EarpanelError(
            f"{place(table)}: it has {len(table):,} items; {MOST_ITEMS} is the most."
        )

    rows = table[list(columns)].rename(columns=columns).reindex(columns=_COLUMNS, fill_value="")
    subscales = rows["subscale"].map(lambda text: normalize("NFKC", text).rstrip("."))
    rows["subscale"] = subscales.map(usual_spellings(subscales.value_counts().to_dict()))
    items: list[Item] = []
    for line, row in rows.to_dict("index").items():
        try:
            item = _item(row, len(items) + 1)
            _check_among(item, items)
        except EarpanelError as error:
            raise EarpanelError(f"{place(table, line)}: {error}") from None
        items.append(item)
    return items


def _check_others(table: pd.DataFrame, columns: Mapping[str, str]) -> None:
    """Other columns are passed over, unless one may be ours: lost keys would spoil every score."""
    absent = [role for role in _COLUMNS if role not in columns.values()]
    for name in (name for name in table if name not in columns):
        meant = get_close_matches(column_key(name), absent, cutoff=0.7)
        if meant or ("reverse" in absent and "subscale" not in absent):
            raise EarpanelError(
                f"{place(table)}: the column “{name}” is unknown, and there is none called "
                f"“{(meant or ['reverse'])[0]}”. Rename it if that is what it holds, or remove it."
            )


def _item(row: Mapping[str, str], number: int) -> Item:
    if not row["prompt"]:
        raise EarpanelError("the item has no prompt.")
    if len(row["name"]) > LONGEST_NAME:
        raise EarpanelError(f"a name may have at most {LONGEST_NAME} characters.")
    words, ends = _words(row["options"]), _ends(row["scale"])
    reverse = _flag(row, "reverse", default=False)
    scored = bool(row["subscale"]) or reverse
    kind = row["kind"].casefold() or _usual_kind(words, ends, scored)
    if kind not in KINDS:
        raise EarpanelError(f"the kind “{row['kind']}” is not one of {listed(KINDS)}.")
    if (words and kind in ("number", "text")) or (ends and kind in ("choice", "text")):
        raise EarpanelError(f"a {kind} item has no {'scale' if kind == 'choice' else 'options'}.")
    if scored and kind in ("choice", "text"):
        raise EarpanelError(f"a {kind} item has no score, so it has no subscale or reverse key.")
    if reverse and kind == "number" and not ends:
        raise EarpanelError(
            "a reverse-keyed number needs its limits as a scale, such as “0 to 10”."
        )
    options, captions = _points(words, ends) if kind == "scale" else (words, [""] * len(words))
    if kind in ("choice", "scale") and not 2 <= len(options) == len(set(options)):
        raise EarpanelError(
            f"a {kind} needs two or more different options with | between them, such as “no|yes”."
        )
    low, high = ends if ends and kind == "number" else (None, None)
    return Item(
        name=row["name"] or f"item_{number}",
        prompt=row["prompt"],
        kind=kind,
        options=options,
        captions=captions,
        low=low,
        high=high,
        subscale=row["subscale"],
        reverse=reverse,
        required=_flag(row, "required", default=kind != "text"),
    )


def _usual_kind(words: list[str], ends: tuple[float, float] | None, scored: bool) -> str:
    if ends or (words and (scored or None not in map(_numbered, words))):
        return "scale"
    return "choice" if words else "text"


def _words(cell: str) -> list[str]:
    separator = next((mark for mark in "|\n;" if mark in cell), "|")
    words = parse_options(cell, separator="|" if separator == "\n" else separator)
    return [word for word in words if word]


def _ends(cell: str) -> tuple[float, float] | None:
    if not cell:
        return None
    found = _RANGE.fullmatch(cell)
    low, high = map(parse_number, found.groups()) if found else (None, None)
    if low is None or high is None or low >= high:
        raise EarpanelError(
            f"the scale “{cell}” should go from a lower number to a higher, such as “1 to 5”. "
            "(Spreadsheets turn “1-5” into a date.)"
        )
    return low, high


def _numbered(word: str) -> tuple[float, str] | None:
    """The number and caption of an option such as "3" or "0 = never"."""
    number, caption = found.groups() if (found := _NUMBERED.fullmatch(word)) else (word, "")
    value = parse_number(number)
    return None if value is None else (value, caption)


def _points(words: list[str], ends: tuple[float, float] | None) -> tuple[list[str], list[str]]:
    """A scale's options and captions. Words are for every point, or for the two ends."""
    numbered = [point for word in words if (point := _numbered(word))]
    if 0 < len(numbered) < len(words) and any("=" in word for word in words):
        raise EarpanelError("give every option a number, as in “0 = never|1 = often”, or none.")
    if len(numbered) == len(words) and not ends:
        return [number_text(value) for value, _ in numbered], [text for _, text in numbered]
    low, high = ends or (1, len(words))
    if low % 1 or high % 1 or high - low >= MOST_STEPS:
        raise EarpanelError(
            f"a scale has whole numbers, and at most {MOST_STEPS} points. For any other, set the "
            "kind to “number”."
        )
    points = range(int(low), int(high) + 1)
    if len(numbered) == len(words):
        captions = dict(numbered)
    elif len(words) in (2, len(points)):
        captions = dict(zip(points if words[2:] else (low, high), words, strict=True))
    else:
        raise EarpanelError(
            f"the scale has {len(points)} points and {len(words)} options. Give words for every "
            "point or for the two ends, or number them, as in “1 = never|3 = sometimes”."
        )
    if outside := [number_text(value) for value in captions if value not in points]:
        raise EarpanelError(f"the option {listed(outside)} is not on the item's scale.")
    return [str(point) for point in points], [captions.get(point, "") for point in points]


def _flag(row: Mapping[str, str], column: str, *, default: bool) -> bool:
    said = row[column].casefold()
    if said and said not in _YES + _NO:
        raise EarpanelError(f"“{column}” should be yes or no, not “{row[column]}”.")
    return said in _YES if said else default


def _check_among(item: Item, earlier: list[Item]) -> None:
    """Items and subscales each become a column of the export, so no two may share a name."""
    name, subscale = item["name"].casefold(), item["subscale"].casefold()
    names = {other["name"].casefold() for other in earlier}
    if name in names:
        raise EarpanelError(f"an earlier item is also called “{item['name']}”.")
    if subscale in names or name in {other["subscale"].casefold() for other in [*earlier, item]}:
        raise EarpanelError("an item and a subscale have the same name. Change one of them.")
