"""What each clip is made of: the files that were found, joined with the rows of a clip table."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from analysis.audio.decoding import check_excerpt
from analysis.audio.folders import Found, find_takes
from analysis.audio.pitch_settings import DEFAULT_PITCH, PitchSettings
from analysis.errors import EarpanelError
from analysis.files.clips import CLIP_COLUMNS, match_clips, read_clip_table
from analysis.files.numbers import MISSING, parse_number
from analysis.files.reading import column_key, listed, place
from analysis.files.rows import tidy

_PITCH_COLUMNS = {"pitch_method": "method"} | {key: key for key in ("min_hz", "max_hz", "voicing")}
_OWN_COLUMNS = {*CLIP_COLUMNS, *_PITCH_COLUMNS, "performer", "score", "part", "start", "end"}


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
    files = _Files(found, None if confined else table.absolute().parent)
    named = match_clips(rows["clip"], found.takes)
    clips, absent = [], []
    for line, cells in zip(rows.index, rows.to_dict("records"), strict=True):
        row = {_heading(str(column)): text for column, text in cells.items()}
        where = place(rows, line)
        written = next((row[key] for key in CLIP_COLUMNS[3:] if row.get(key)), "")
        file = files.take(written, where)
        if file is None and row["clip"] in named:
            file = found.takes[named[row["clip"]]]
        if file := file or files.take(row["clip"], where):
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
    row: dict[str, str], file: Path, files: "_Files", pitch: PitchSettings, where: str
) -> ClipSpec:
    given = {key: text for key, text in row.items() if text.casefold() not in MISSING}
    start, end = (_seconds(given.get(key), key, where) for key in ("start", "end"))
    check_excerpt(where, start, end, float("inf"))
    changes = {
        setting: given[key].lower() if (number := parse_number(given[key])) is None else number
        for key, setting in _PITCH_COLUMNS.items()
        if key in given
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
        performer=row.get("performer", ""),
        score=score,
        missing_score="" if score else given.get("score", ""),
        part=given.get("part", ""),
        pitch=changes,
        metadata={key: text for key, text in row.items() if key not in _OWN_COLUMNS},
    )


def _seconds(text: str | None, column: str, where: str) -> float | None:
    if text is None:
        return None
    parts = [parse_number(part.strip()) for part in text.removesuffix("s").split(":")]
    numbers = [part for part in parts if part is not None]
    if len(numbers) < len(parts) or len(parts) > 3 or any(not 0 <= n < 60 for n in numbers[1:]):
        raise EarpanelError(
            f"{where}, column “{column}”: “{text}” is not a time. Write seconds, as 83.5, or "
            "minutes and seconds, as 1:23.5."
        )
    return sum(number * 60**power for power, number in enumerate(reversed(numbers)))


class _Files:
    """Finds a file from the end of its path, in any letter case, with or without its extension."""

    def __init__(self, found: Found, folder: Path | None) -> None:
        self.folder = folder
        self.takes = _by_ending(found.takes.values())
        self.scores = _by_ending(found.scores)
        self.files = _by_ending(found.files)

    def take(self, written: str, where: str) -> Path | None:
        matches = _matches(self.takes, written)
        beside = self._beside_table(written)
        return beside if beside in matches else _only(matches, written, where)

    def score(self, written: str, where: str) -> Path | None:
        if beside := self._beside_table(written):
            return beside
        matches = _matches(self.scores, written) or _matches(self.files, written, stems=False)
        return _only(matches, written, where)

    def _beside_table(self, written: str) -> Path | None:
        if self.folder is None:
            return None
        path = os.path.normpath(self.folder / written.replace("\\", "/"))
        return Path(path) if os.path.isfile(path) else None  # noqa: PTH113 (a long name is no error)


_Endings = dict[tuple[str, ...], list[Path]]


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(tidy(path).casefold().replace("\\", "/")).parts


def _by_ending(files: Iterable[Path]) -> _Endings:
    endings = defaultdict(list)
    for file in files:
        for parts in {_parts(str(file)), _parts(str(file.with_suffix("")))}:
            for first in range(len(parts)):
                endings[parts[first:]].append(file)
    return endings


def _matches(endings: _Endings, written: str, *, stems: bool = True) -> list[Path]:
    """The files that share the longest ending with a path, which may be another computer's."""
    parts = _parts(written)
    files = next((endings[parts[at:]] for at in range(len(parts)) if parts[at:] in endings), [])
    return [file for file in files if stems or _parts(file.name)[0] == parts[-1]]


def _only(matches: list[Path], written: str, where: str) -> Path | None:
    if len(matches) > 1:
        top = os.path.commonpath(matches)
        choices = listed(file.relative_to(top).as_posix() for file in matches)
        raise EarpanelError(
            f"{where}: “{written}” could be any of {choices}. Give its folder and extension, for "
            "a clip in a column “file”."
        )
    return matches[0] if matches else None
