"""Clip names as people write them, and the table that describes clips."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import EarpanelError, listed
from analysis.files.rows import tidy

if TYPE_CHECKING:
    import pandas as pd

CLIP_COLUMNS = ("clip", "clip_id", "clip_name", "file", "filename", "file_name", "recording")

_FILE_NAME = re.compile(
    r"(?:.*[/\\])?([^/\\]+)\.(?:wave?|flac|mp[234]|m4[ab]|aac|og[ga]|opus|webm|weba|aif[fc]?|caf|au"
    r"|wma|wv|amr|3gp|mka|mkv|mov|w64|csv|tsv|txt)",
    re.IGNORECASE,
)


def clip_name(text: str) -> str:
    """A recording's file name without folder and extension. Any other name stays whole."""
    file = _FILE_NAME.fullmatch(text)
    return file[1] if file else text


def clip_names(written: Iterable[str]) -> dict[str, str]:
    """The clip that each name means. Different files never merge: a.wav and a.mp3 stay apart."""
    names = {text: clip_name(text) for text in written}
    files = defaultdict(set)
    for text, name in names.items():
        if text != name:
            files[name].add(text.casefold())
    return {text: name if len(files.get(name, ())) < 2 else text for text, name in names.items()}


def match_clips(written: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """The known clip that each name means; a name that fits none, or several, is left out.

    An exact match comes first, then one without the extension, then one in another letter case.
    """
    known = set(known)
    written = set(written)
    matches = {text: text for text in written & known}
    forms: list[Callable[[str], str]] = [
        lambda text: clip_name(tidy(text)),
        lambda text: clip_name(tidy(text)).casefold(),
    ]
    for form in forms:
        if not (unmatched := written - matches.keys()):
            break
        candidates = defaultdict(list)
        for clip in known:
            candidates[form(clip)].append(clip)
        for text in unmatched:
            if len(found := candidates.get(form(text), [])) == 1:
                matches[text] = found[0]
    return matches


def read_clip_table(path: Path | str, *, name: str | None = None) -> "pd.DataFrame":
    """One row a clip, all text: `clip` (without extension), then the file's other columns."""
    from analysis.files.reading import place, read_table

    expect = (*CLIP_COLUMNS, "performer", "score", "start", "end")
    table = read_table(path, expect=expect, name=name)
    column = next((column for column in CLIP_COLUMNS if column in table), None)
    if column is None:
        raise EarpanelError(
            f"{place(table)}: there is no column “clip”. Its columns are {listed(table.columns)}."
        )
    clips = table.pop(column)
    if (clips == "").any():
        raise EarpanelError(f"{place(table, (clips == '').idxmax())}: the row names no clip.")
    table.insert(0, "clip", clips.map(clip_names(clips)))
    if table["clip"].duplicated().any():
        table = table[~table.duplicated()]
    again = table["clip"][table["clip"].duplicated()]
    if len(again):
        first = (table["clip"] == again.iloc[0]).idxmax()
        raise EarpanelError(
            f"{place(table, again.index[0])}: clip “{again.iloc[0]}” is described differently "
            f"on line {first}. Keep one row a clip."
        )
    return table
