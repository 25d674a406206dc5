"""Score images, which the clip table names and raters see beside the clip."""

import io
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from analysis.audio.file_finder import FileFinder
from analysis.audio.folders import Found
from analysis.errors import EarpanelError
from annotate.archive.models import KeptFile
from annotate.studies.batches import in_batches
from annotate.studies.models import Study
from annotate.studies.roles import cell
from annotate.studies.storage import folder_of, store

IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff")
LONGEST_SIDE = 2400
MAX_PIXELS = 80_000_000


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def attach_images(study: Study, files: Iterable[Path], *, folder: Path | None = None) -> list[str]:
    """Give clips the images that their rows name: relative to `folder`, among `files`, or earlier.

    Returns why any could not be used.
    """
    if not (column := study.beside.get("image")):
        return []
    wanting = defaultdict(list)
    for clip in study.clips.only("study", "performer", "metadata", "image"):
        wanting[cell(clip, column).replace("\\", "/")].append(clip)
    wanting.pop("", None)
    kept = study.kept_files.filter(role=KeptFile.Role.IMAGE)
    earlier = {Path("/", str(file.pk), file.name): file.stored for file in kept}
    problems: list[str] = []
    new = {path: _stored(study, path, problems) for path in files if is_image(path)}
    among_new = FileFinder(Found({}, list(new), []), folder, wanting)
    among_earlier = FileFinder(Found({}, list(earlier), []), None, wanting)
    for written, clips in wanting.items():
        try:
            path = among_new.score(written, column) or among_earlier.score(written, column)
        except EarpanelError:
            problems.append(f"Several images are called “{written}”. Name its folder too.")
            continue
        if path and path not in new and path not in earlier:
            new[path] = _stored(study, path, problems)
        if path and (image := new.get(path) or earlier.get(path)):
            for batch in in_batches([clip.pk for clip in clips if clip.image != image]):
                study.clips.filter(pk__in=batch).update(image=image)
    names = [(f"{path.parent.name}/{path.name}", stored) for path, stored in new.items() if stored]
    KeptFile.keep(study, KeptFile.Role.IMAGE, names)
    return problems


def _stored(study: Study, path: Path, problems: list[str]) -> str:
    """Its name in the storage; empty if it cannot be read."""
    try:
        return store(_copy(path), folder=folder_of(study.pk), suffix=".webp")
    except EarpanelError as error:
        problems.append(str(error))
        return ""


def _copy(path: Path) -> io.BytesIO:
    """Upright, on white, small enough for a phone, and without the tags of the original."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=IMAGE_FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise EarpanelError(f"{path.name}: an image may have {MAX_PIXELS:,} pixels.")
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise EarpanelError(f"{path.name}: it cannot be read as a PNG or JPEG image.") from error
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper, content = Image.new("RGB", picture.size, "white"), io.BytesIO()
    paper.paste(picture, mask=picture)
    paper.save(content, "WEBP", quality=90)
    content.seek(0)
    return content
