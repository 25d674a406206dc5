"""Sending a sound or its score image, whole or in the byte ranges that Safari and seeking need."""

import io
import re
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import IO

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from annotate.studies.models import Clip

# Most clips fit in one piece, so a slow phone does not keep a server thread waiting.
PIECE_BYTES = 4 * 2**20
BYTE_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")
CONTENT_TYPES = {
    ".mp3": "audio/mpeg",
    ".flac": "audio/flac",
    ".wav": "audio/wav",
    ".webp": "image/webp",
}

Opener = Callable[[], IO[bytes]]


def sound_response(request: HttpRequest, clip: Clip) -> HttpResponseBase:
    return stored_response(request, clip.playable)


def image_response(request: HttpRequest, clip: Clip) -> HttpResponseBase:
    if not clip.image:
        raise Http404
    return stored_response(request, clip.image)


def made_sound_response(request: HttpRequest, content: bytes, suffix: str) -> HttpResponseBase:
    return _response(request, lambda: io.BytesIO(content), len(content), suffix)


def stored_response(request: HttpRequest, name: str) -> HttpResponseBase:
    size = default_storage.size(name)
    return _response(request, lambda: default_storage.open(name), size, Path(name).suffix)


def _response(request: HttpRequest, opener: Opener, size: int, suffix: str) -> HttpResponseBase:
    """No header comes from the file's name, date or hash: a rater could tell clips by them."""
    wanted = _wanted_bytes(request.headers.get("Range", ""), size)
    if wanted is not None and not wanted:
        return HttpResponse(
            status=HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE,
            headers={"Content-Range": f"bytes */{size}"},
        )
    part = wanted or range(size)
    response = StreamingHttpResponse(
        _pieces(opener, part) if request.method == "GET" else [],
        content_type=CONTENT_TYPES[suffix],
        headers={
            "Accept-Ranges": "bytes",
            "Content-Length": str(len(part)),
            "Cache-Control": "private, max-age=3600, no-transform",
        },
    )
    if wanted:
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}"
    return response


def _wanted_bytes(header: str, size: int) -> range | None:
    """None for anything but one well-formed range, which HTTP lets a server ignore."""
    if not (match := BYTE_RANGE.fullmatch(header)):
        return None
    first, last, from_the_end = match.groups()
    if from_the_end:
        return range(max(0, size - int(from_the_end)), size)
    return range(int(first), min(int(last or size) + 1, size))


def _pieces(opener: Opener, part: range) -> Iterator[bytes]:
    with opener() as file:
        file.seek(part.start)
        for start in part[::PIECE_BYTES]:
            yield file.read(min(PIECE_BYTES, part.stop - start))
