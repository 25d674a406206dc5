"""What each clip is made of: the files that were found, joined with the rows of a clip table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.audio.decoding import check_excerpt
from analysis.audio.file_finder import FileFinder
from analysis.audio.folders import Found, find_takes
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.errors import EarpanelError, listed
from analysis.files.clips import match_clips, read_clip_table
from analysis.files.numbers import MISSING, parse_number
from analysis.files.reading import column_key, place

_PITCH_COLUMNS = {"pitch_method": "method"} | {key: key for key in ("min_hz", "max_hz", "voicing")}
_FILE_COLUMNS = ("file", "filename", "file_name")
_OWN_COLUMNS = {
    "clip",
    *_FILE_COLUMNS,
    *_PITCH_COLUMNS,
    "performer",
    "score",
    "part",
    "start",
    "end",
}


@dataclass(frozen=True)
class ClipSpec:
    """`pitch` holds only the settings that the clip replaces, for `PitchSettings.updated`.

    `missing_score` is the score that the table names, as written, if there is no such file.
    """

    name: str
    file: Path
    start: float | None = None
    end: float | None = None
    performer: str = ""
    score: Path | None = None
    missing_score: str = ""
    part: str = ""
    pitch: dict[str, Any] = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ClipList:
    """`table` is the clip table as text, if there was one. `notes` say what did not match."""

    clips: list[ClipSpec]
    notes: list[str]
    table: pd.DataFrame | None = None


def clips_in(
    paths: Iterable[Path | str], table: Path | str | None, pitch: PitchSettings
) -> ClipList:
    """The clips among files and folders, of which there must be at least one."""
    given = [Path(path) for path in paths]
    found = find_takes(*given)
    if not found.takes:
        raise EarpanelError(f"There is no audio or contour in {listed(given)}.")
    return list_clips(found, None if table is None else Path(table), pitch=pitch)


def list_clips(
    found: Found,
    table: Path | None = None,
    *,
    table_name: str | None = None,
    pitch: PitchSettings = DEFAULT_PITCH,
    confined: bool = False,
) -> ClipList:
    """A clip for each row that has a file, then one for each take that no row uses.

    A row's take is the one in its column `file`, or else the one named like its clip. Paths count
    from the table's folder, or may leave out folders. If `confined`, as for an upload, a row can
    name only the files in `found`. Rows' pitch settings are checked as changes to `pitch`.
    """
    if table is None:
        return ClipList([ClipSpec(name, file) for name, file in found.takes.items()], [])
    rows = read_clip_table(table, name=table_name)
    paths = (rows[key] for key in rows if _heading(key) in ("clip", "score", *_FILE_COLUMNS))
    files = FileFinder(found, None if confined else table.absolute().parent, chain(*paths))
    named = match_clips(rows["clip"], found.takes)
    clips, absent = [], []
    for line, cells in zip(rows.index, rows.to_dict("records"), strict=True):
        row = {_heading(str(column)): text for column, text in cells.items()}
        where = place(rows, line)
        written = next((row[key] for key in _FILE_COLUMNS if row.get(key)), "")
        if written or row["clip"] not in named:
            file = files.take(written or row["clip"], where)
        else:
            file = found.takes[named[row["clip"]]]
        if file:
            clips.append(_clip(row, file, files, pitch, where))
        else:
            absent.append(written or row["clip"])
    if found.takes and not clips:
        raise EarpanelError(
            f"{place(rows)}: none of its clips, such as {listed(absent, most=2)}, is among the "
            f"files, such as {listed(found.takes, most=2)}."
        )
    used = {path for clip in clips for path in (clip.file, clip.score)}
    unlisted = [ClipSpec(name, file) for name, file in found.takes.items() if file not in used]
    if twice := {clip.name for clip in clips} & {clip.name for clip in unlisted}:
        raise EarpanelError(f"{place(rows)}: {listed(sorted(twice))} is also another file's name.")
    faults = {
        "no file was found for": absent,
        "it has no row for": [clip.name for clip in unlisted],
        "these scores were not found:": sorted({clip.missing_score for clip in clips} - {""}),
    }
    notes = [f"{place(rows)}: {fault} {listed(names)}." for fault, names in faults.items() if names]
    return ClipList(clips + unlisted, notes, rows)


def _heading(column: str) -> str:
    return column_key(column) if column_key(column) in _OWN_COLUMNS else column


def _clip(
    row: dict[str, str], file: Path, files: FileFinder, pitch: PitchSettings, where: str
) -> ClipSpec:
    given = {key: text for key, text in row.items() if text.casefold() not in MISSING}
    start, end = (_seconds(given.get(key), key, where) for key in ("start", "end"))
    check_excerpt(where, start, end, float("inf"))
    changes = {
        setting: _setting(given[key]) for key, setting in _PITCH_COLUMNS.items() if key in given
    }
    try:
        pitch.updated(changes)
    except EarpanelError as error:
        raise EarpanelError(f"{where}: {error}") from error
    score = files.score(given.get("score", ""), where)
    return ClipSpec(
        row["clip"],
        file,
        start,
        end,
        performer=" ".join(row.get("performer", "").split()),
        score=score,
        missing_score="" if score else given.get("score", ""),
        part=given.get("part", ""),
        pitch=changes,
        metadata={key: text for key, text in row.items() if key not in _OWN_COLUMNS},
    )


def _setting(text: str) -> str | float:
    number = parse_number(text.lower().removesuffix("hz").strip())
    return text.lower() if number is None else number


def _seconds(text: str | None, column: str, where: str) -> float | None:
    if text is None:
        return None
    parts = [parse_number(part.strip()) for part in text.lower().removesuffix("s").split(":")]
    numbers = [part for part in parts if part is not None]
    if len(numbers) < len(parts) or len(parts) > 3 or any(not 0 <= n < 60 for n in numbers[1:]):
        raise EarpanelError(
            f"{where}, column “{column}”: “{text}” is not a time. Write seconds, as 83.5, or "
            "minutes and seconds, as 1:23.5."
        )
    return sum(number * 60**power for power, number in enumerate(reversed(numbers)))
