"""The file that a path in a clip table means, though it was typed on another computer."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from analysis.audio.folders import Found
from analysis.errors import EarpanelError, listed
from analysis.files.rows import tidy

_Endings = dict[tuple[str, ...], list[Path]]


class FileFinder:
    """Finds a file from the end of its path, in any letter case, with or without its extension.

    `folder` is the table's, or None if only found files may be named. `written` are all the
    table's paths: where it has both easy/tune.mid and hard/tune.mid, neither stands for the other.
    """

    def __init__(self, found: Found, folder: Path | None, written: Iterable[str]) -> None:
        self._folder = folder
        self._takes = _by_ending(found.takes.values())
        self._scores = _by_ending(found.scores)
        self._files = _by_ending(found.files)
        paths = {parts for parts in map(_parts, set(written)) if len(parts) > 1}
        self._uses = Counter(parts[at:] for parts in paths for at in range(1, len(parts)))

    def take(self, written: str, where: str) -> Path | None:
        matches = self._matches(self._takes, written)
        beside = self._beside_table(written)
        return beside if beside in matches else _only(matches, written, where)

    def score(self, written: str, where: str) -> Path | None:
        """A reference recording must be named with its extension."""
        if beside := self._beside_table(written):
            return beside
        matches = self._matches(self._scores, written) or [
            file
            for file in self._matches(self._files, written)
            if _parts(file.name)[0] == _parts(written)[-1]
        ]
        return _only(matches, written, where)

    def _matches(self, endings: _Endings, written: str) -> list[Path]:
        parts = _parts(written)
        for at in range(len(parts)):
            if at and self._uses[parts[at:]] > 1:
                break
            if parts[at:] in endings:
                return endings[parts[at:]]
        return []

    def _beside_table(self, written: str) -> Path | None:
        if self._folder is None:
            return None
        path = os.path.normpath(self._folder / written.replace("\\", "/"))
        return Path(path) if os.path.isfile(path) else None  # noqa: PTH113 (a long name is no error)


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(tidy(path).casefold().replace("\\", "/")).parts


def _by_ending(files: Iterable[Path]) -> _Endings:
    endings = defaultdict(list)
    for file in files:
        for parts in {_parts(str(file)), _parts(str(file.with_suffix("")))}:
            for first in range(len(parts)):
                endings[parts[first:]].append(file)
    return endings


def _only(matches: list[Path], written: str, where: str) -> Path | None:
    if len(matches) > 1:
        top = os.path.commonpath(matches)
        choices = listed(file.relative_to(top).as_posix() for file in matches)
        raise EarpanelError(
            f"{where}: “{written}” could be any of {choices}. Give its folder and extension, for "
            "a clip in a column “file”."
        )
    return matches[0] if matches else None
