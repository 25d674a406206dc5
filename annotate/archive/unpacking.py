"""Opening a user's zip file, within limits."""

import errno
import zipfile
import zlib
from pathlib import Path

from analysis.errors import EarpanelError
from annotate import disk

MAX_FILES = 200_000
MAX_DEPTH = 50
MAX_BYTES = 50 * 2**30
# Real recordings and tables shrink far less; only small files of silence do more.
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 200 * 2**20

_ENCRYPTED = 1
_UNUSUAL = "it has a password, or an unusual compression. Make an ordinary zip file."
_FAULTS_OF_NAMES = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.EINVAL)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(path: Path, folder: Path) -> Path:
    """Nothing is written outside `folder`, and a link in the zip becomes a plain file."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with _open(path) as archive:
            _check_size(archive.infolist(), path)
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")
                _check_member(member, path)
                archive.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError) as error:
        if getattr(error, "errno", None) not in (None, *_FAULTS_OF_NAMES):
            raise
        cause = getattr(error, "strerror", None) or error
        raise EarpanelError(f"{path.name}: it is damaged, or not a zip file ({cause}).") from error
    except NotImplementedError as error:
        raise EarpanelError(f"{path.name}: {_UNUSUAL}") from error
    return folder


def _check_member(member: zipfile.ZipInfo, path: Path) -> None:
    # zipfile expands the other compressions without a bound, whatever size the entry claims.
    ordinary = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & _ENCRYPTED or not ordinary:
        raise EarpanelError(f"{path.name}: {_UNUSUAL}")
    if not member.filename:
        raise zipfile.BadZipFile("a file in it has no name")
    if member.filename.count("/") > MAX_DEPTH:
        raise EarpanelError(f"{path.name}: a zip file's folders may be {MAX_DEPTH} deep.")


def _open(path: Path) -> zipfile.ZipFile:
    try:
        # macOS writes names in UTF-8 without marking them so.
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path, metadata_encoding="cp850")


def _check_size(members: list[zipfile.ZipInfo], path: Path) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > MAX_FILES:
        raise EarpanelError(f"{path.name}: a zip file may hold {MAX_FILES:,} files.")
    if size > min(MAX_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size)):
        raise EarpanelError(
            f"{path.name}: it unpacks to {size / 2**20:,.0f} MB. A zip file may unpack to "
            f"{MAX_BYTES // 2**30} GB, and to {MAX_RATIO} times its own size."
        )
    if not disk.has_room(size):
        raise EarpanelError(f"{path.name}: the disk has no room for its {size / 2**20:,.0f} MB.")
