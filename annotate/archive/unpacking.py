"""Opening a user's zip file, within limits."""

import shutil
import zipfile
import zlib
from pathlib import Path

from analysis.errors import EarpanelError

MAX_FILES = 200_000
MAX_BYTES = 50 * 2**30
# Real recordings and tables shrink far less; only small files of silence do more.
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 200 * 2**20


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(path: Path, folder: Path) -> Path:
    """Nothing is written outside `folder`, and a link in the zip becomes a plain file."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with _open(path) as archive:
            _check_size(archive.infolist(), path, folder)
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")
                archive.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotADirectoryError, FileExistsError) as error:
        raise EarpanelError(f"{path.name}: it is damaged, or not a zip file ({error}).") from error
    except RuntimeError as error:
        raise EarpanelError(
            f"{path.name}: it has a password, or an unusual compression. Make an ordinary zip file."
        ) from error
    return folder


def _open(path: Path) -> zipfile.ZipFile:
    try:
        # macOS writes names in UTF-8 without marking them so.
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path, metadata_encoding="cp850")


def _check_size(members: list[zipfile.ZipInfo], path: Path, folder: Path) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > MAX_FILES:
        raise EarpanelError(f"{path.name}: a zip file may hold {MAX_FILES:,} files.")
    if size > min(MAX_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size)):
        raise EarpanelError(
            f"{path.name}: it unpacks to {size / 2**20:,.0f} MB. A zip file may unpack to "
            f"{MAX_BYTES // 2**30} GB, and to {MAX_RATIO} times its own size."
        )
    if size > shutil.disk_usage(folder).free:
        raise EarpanelError(f"{path.name}: the disk has no room for its {size / 2**20:,.0f} MB.")
