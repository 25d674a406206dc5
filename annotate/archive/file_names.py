"""Where each of a study's recordings and scores lies in the zip of everything."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from annotate.studies.models import Clip

FOLDER = "clips"


class FileNames:
    """Files keep their own names. Different files of one name get numbered folders."""

    def __init__(self, clips: Iterable[Clip]) -> None:
        self.stored: dict[str, str] = {}
        """Each file's name in the storage, by its path in the zip."""
        self._paths: dict[tuple[str, str], str] = {}
        namesakes = defaultdict(set)
        for clip in clips:
            namesakes[clip.file_name.casefold()].add((clip.file_name, clip.original))
            if clip.score:
                namesakes[clip.score_name.casefold()].add((clip.score_name, clip.score))
        for files in namesakes.values():
            for number, (name, stored) in enumerate(sorted(files), 1):
                folder = PurePosixPath(FOLDER, str(number) if len(files) > 1 else "")
                path = str(folder / name.replace("\\", "_"))
                self._paths[name, stored], self.stored[path] = path, stored

    def recording(self, clip: Clip) -> str:
        return self._paths[clip.file_name, clip.original]

    def score(self, clip: Clip) -> str:
        return self._paths[clip.score_name, clip.score] if clip.score else ""
