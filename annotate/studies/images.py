"""Score images, which the clip table names and raters see beside the clip."""

import io
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from analysis.errors import EarpanelError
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
    """Give clips the images that their rows name, from among `files` or relative to `folder`.

    Returns why any could not be used.
    """
    if not (column := study.beside.get("image")):
        return []
    pictures = [path for path in files if is_image(path)]
    wanting, problems = defaultdict(list), []
    for clip in study.clips.only("study", "performer", "metadata"):
        wanting[cell(clip, column).replace("\\", "/")].append(clip.pk)
    wanting.pop("", None)
    for written, clips in wanting.items():
        try:
            if path := _find(written, pictures, folder):
                image = store(_copy(path), folder=folder_of(study.pk), suffix=".webp")
                for batch in in_batches(clips):
                    study.clips.filter(pk__in=batch).update(image=image)
        except EarpanelError as error:
            problems.append(str(error))
    return problems


def _find(written: str, pictures: list[Path], folder: Path | None) -> Path | None:
    if folder and (folder / written).is_file():
        return folder / written
    for ending in (written, Path(written).name):
        found = [
            path
            for path in pictures
            for form in (path, path.with_suffix(""))
            if form.as_posix().casefold().endswith(f"/{ending.casefold()}")
        ]
        if len(found) > 1:
            raise EarpanelError(f"Several images are called “{written}”. Name its folder too.")
        if found:
            return found[0]
    return None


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
