"""How large a request may be. One that is larger is refused before any of it is read."""

from functools import partial
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from annotate import disk
from annotate.operations.rates import ADVISOR_ROUTES
from annotate.operations.refusals import refuse
from annotate.security import View

MAX_TAKE_BYTES = 100 * 2**20
# An upload is on disk as it arrives, as it is kept, unpacked, and as the study's own files.
COPIES_OF_AN_UPLOAD = 4
MOST_DISCARDED_MB = 128


class SizeLimits(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: View, args: Any, named: Any
    ) -> HttpResponse | None:
        stated = request.META.get("CONTENT_LENGTH", "")
        if not stated and "HTTP_TRANSFER_ENCODING" in request.META:
            reason = "State the size of the request in a Content-Length header."
            return refuse(request, HTTPStatus.LENGTH_REQUIRED, reason)
        size = int(stated) if str(stated).isdecimal() else 0
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return None
        what, most = _allowance(request)
        if size > most:
            reason = f"{what} may be {most // 2**20:,} MB, and this is {size / 2**20:,.1f} MB."
            return refuse(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        if not disk.has_room(COPIES_OF_AN_UPLOAD * size):
            reason = f"The server's disk is too full to take in {size / 2**20:,.0f} MB."
            return refuse(request, HTTPStatus.INSUFFICIENT_STORAGE, reason)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            response._resource_closers.append(partial(_linger, request))  # type: ignore[attr-defined]
        return response


def _linger(request: HttpRequest) -> None:
    """Once a refusal is sent. A proxy that is cut off while it sends says 502 instead of why."""
    for _ in range(MOST_DISCARDED_MB):
        if not request.read(2**20):
            return


def _allowance(request: HttpRequest) -> tuple[str, int]:
    if request.content_type == "multipart/form-data" and request.resolver_match:
        if request.resolver_match.url_name in ADVISOR_ROUTES:
            return "A recording for the advisor", min(MAX_TAKE_BYTES, settings.MAX_UPLOAD_BYTES)
        # The API reads no files until it knows who sent them; a page's CSRF check does.
        if request.path.startswith("/api/v1/") or request.user.is_authenticated:
            return "An upload", settings.MAX_UPLOAD_BYTES
        return "Unless you are signed in, an upload", settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return "A request without files", settings.DATA_UPLOAD_MAX_MEMORY_SIZE
