"""The takes and scores among a user's files and folders, and the clip name of each take."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from analysis.audio.contour_files import looks_like_contour
from analysis.audio.suffixes import AUDIO_SUFFIXES, CONTOUR_SUFFIXES, SCORE_SUFFIXES
from analysis.errors import EarpanelError
from analysis.files.rows import tidy

_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})


@dataclass(frozen=True)
class Found:
    """`takes` are audio files and contours, by clip name; `others` are neither takes nor scores."""

    takes: dict[str, Path]
    scores: list[Path]
    others: list[Path]

    @property
    def files(self) -> list[Path]:
        return [*self.takes.values(), *self.scores, *self.others]


def find_takes(*paths: Path) -> Found:
    """Looks through folders at any depth. A file that is named itself is a take, unless a score.

    A clip's name is its file's without the extension. Files that would share one are named by
    their paths from the folder that holds them all: `alto/song.wav` and `tenor/song.wav`.
    """
    takes: dict[Path, None] = {}
    scores, others = [], []
    for path in (Path(os.path.normpath(path.absolute())) for path in paths):
        if not path.exists():
            raise EarpanelError(f"{path}: there is no such file or folder.")
        files = list(_visible_files(path)) if path.is_dir() else [path]
        recorded = {file.with_suffix("") for file in files if _suffix(file) in AUDIO_SUFFIXES}
        for file in files:
            if _suffix(file) in SCORE_SUFFIXES:
                scores.append(file)
            elif file == path or _is_take(file, recorded):
                takes[file] = None
            else:
                others.append(file)
    return Found(_named(list(takes)), scores, others)


def _visible_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(filter(_is_visible, folders))
        paths = (Path(parent, name) for name in sorted(filter(_is_visible, files)))
        yield from filter(Path.is_file, paths)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.casefold() not in _LITTER


def _suffix(file: Path) -> str:
    return file.suffix.lower()


def _is_take(file: Path, recorded: set[Path]) -> bool:
    """A table named after a recording beside it, like song.notes.csv, only annotates it."""
    if _suffix(file) not in CONTOUR_SUFFIXES:
        return _suffix(file) in AUDIO_SUFFIXES
    stem = file.with_suffix("")
    return not {stem, stem.with_suffix("")} & recorded and looks_like_contour(file)


def _named(files: list[Path]) -> dict[str, Path]:
    """Letter case never tells names apart, since it would not in a folder of results."""
    if not files:
        return {}
    top = os.path.commonpath([file.parent for file in files])
    written = [_text(file.relative_to(top).as_posix()) for file in files]
    stems = [tidy(PurePosixPath(text).stem) for text in written]
    uses = Counter(stem.casefold() for stem in stems)
    named: dict[str, Path] = {}
    for file, text, stem in zip(files, written, stems, strict=True):
        name = stem if stem and uses[stem.casefold()] == 1 else text
        if named.setdefault(name, file) != file:
            raise EarpanelError(f"{named[name]} and {file} would both be “{name}”. Rename one.")
    return named


def _text(name: str) -> str:
    return tidy(os.fsencode(name).decode(errors="replace"))
