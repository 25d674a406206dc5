"""Score images, which the clip table names and raters see beside the clip."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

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
    problems: list[str] = []
    kept = study.kept_files.filter(role=KeptFile.Role.IMAGE).values_list("name", "stored")
    earlier = _by_ending({Path(name): stored for name, stored in kept})
    keep = cache(lambda path: _keep(study, path, problems))
    new = _by_ending({path: keep(path) for path in files if is_image(path)})
    wanting = defaultdict(list)
    for clip in study.clips.only("study", "performer", "metadata"):
        wanting[cell(clip, column).replace("\\", "/")].append(clip.pk)
    wanting.pop("", None)
    for written, clips in wanting.items():
        endings = written.casefold(), Path(written).name.casefold()
        found = next(
            (among[end] for among in (new, earlier) for end in endings if end in among), None
        )
        if folder and (folder / written).is_file():
            found = {keep(folder / written)}
        if found and len(found) > 1:
            problems.append(f"Several images are called “{written}”. Name its folder too.")
        elif found and (image := min(found)):
            for batch in in_batches(clips):
                study.clips.filter(pk__in=batch).update(image=image)
    return problems


def _by_ending(images: Mapping[Path, str]) -> dict[str, set[str]]:
    """The stored images, under each way in which a table could name them."""
    found = defaultdict(set)
    for path, stored in images.items():
        for form in (path, path.with_suffix("")):
            for start in range(len(form.parts)):
                found["/".join(form.parts[start:]).casefold()].add(stored)
    return found


def _keep(study: Study, path: Path, problems: list[str]) -> str:
    """Its name in the storage; empty if it cannot be read."""
    try:
        stored = store(_copy(path), folder=folder_of(study.pk), suffix=".webp")
    except EarpanelError as error:
        problems.append(str(error))
        return ""
    name = f"{path.parent.name}/{path.name}".encode(errors="replace").decode()
    study.kept_files.update_or_create(
        role=KeptFile.Role.IMAGE, name=name, defaults={"stored": stored}
    )
    return stored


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
