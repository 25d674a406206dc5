"""What a browser or a program is told when the site itself turns a request down or fails."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFieldsSent, TooManyFilesSent
from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from annotate import bucket, disk

_TITLES = {
    HTTPStatus.TOO_MANY_REQUESTS: "Please wait a little",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "That is too large",
    HTTPStatus.INSUFFICIENT_STORAGE: "The disk is full",
    HTTPStatus.INTERNAL_SERVER_ERROR: "Something went wrong",
}


def refuse(
    request: HttpRequest, status: HTTPStatus, reason: str, *, retry_after: int | None = None
) -> HttpResponse:
    """Needs neither the database nor the disk, since either may be what failed."""
    headers = {"Cache-Control": "no-store"}
    if retry_after is not None:
        headers["Retry-After"] = str(retry_after)
    if _wants_json(request):
        return JsonResponse({"detail": reason}, status=status, headers=headers)
    context = {"title": _TITLES.get(status, "That did not work"), "reason": reason}
    page = render_to_string("operations/refusal.html", context)
    return HttpResponse(page, status=status, headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    files, fields = settings.DATA_UPLOAD_MAX_NUMBER_FILES, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    reasons: dict[type[Exception], str] = {
        DisallowedHost: "This site does not answer to that name. Its owner can add the name to "
        "the setting EARPANEL_URL or EARPANEL_HOSTS.",
        TooManyFilesSent: f"One upload may hold {files:,} files. Send more in a zip file.",
        TooManyFieldsSent: f"A form may have {fields:,} fields.",
    }
    reason = reasons.get(type(exception), "The request was incomplete, or could not be read.")
    return refuse(request, HTTPStatus.BAD_REQUEST, reason)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _wants_json(request):
        return refuse(request, HTTPStatus.NOT_FOUND, "This address leads nowhere.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if disk.is_full(error):
        return refuse(request, HTTPStatus.INSUFFICIENT_STORAGE, disk.FULL)
    if isinstance(error, DataError):  # PostgreSQL refuses some values that SQLite takes
        reason = "The request has a value that cannot be stored: too long, or with a NUL in it."
        return refuse(request, HTTPStatus.BAD_REQUEST, reason)
    if isinstance(error, OperationalError | InterfaceError) or bucket.failed(error):
        what = "file storage" if bucket.failed(error) else "database"
        reason = f"The {what} is not answering, so this may not have been saved. Try again."
        return refuse(request, HTTPStatus.SERVICE_UNAVAILABLE, reason, retry_after=5)
    reason = (
        "The server could not finish this request, and its log says why. "
        "Votes that were already saved are safe."
    )
    return refuse(request, HTTPStatus.INTERNAL_SERVER_ERROR, reason)


def _wants_json(request: HttpRequest) -> bool:
    preferred = request.get_preferred_type(["text/html", "application/json"])
    return request.path.startswith("/api/v1/") or preferred == "application/json"
