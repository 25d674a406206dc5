"""Logs that say what happened, and hold no token, address or recruiter's id."""

import logging
import re
import time

from django.http import HttpRequest, HttpResponse

from annotate.security import View

SLOW_SECONDS = 5
TOKEN = re.compile(r"[0-9a-f]{32,}")

logger = logging.getLogger(__name__)


def log_requests(get_response: View) -> View:
    """Middleware. A slow request is a warning; the others are logged at the level "info"."""

    def respond(request: HttpRequest) -> HttpResponse:
        start = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - start
        level = logging.WARNING if seconds > SLOW_SECONDS else logging.INFO
        if logger.isEnabledFor(level):
            route, status = _route(request), response.status_code
            logger.log(level, "%s %s %s in %.0f ms", request.method, route, status, seconds * 1000)
        return response

    return respond


def _route(request: HttpRequest) -> str:
    """The pattern that the address matched, which has blanks where the address has tokens."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no such route)"


class TokenFreeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest) and request.path != "/":
            # Django escapes the path that it logs.
            line = line.replace(request.path.encode("unicode_escape").decode(), _route(request))
        return TOKEN.sub("[token]", line)
