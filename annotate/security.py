"""Unguessable tokens, and what keeps them and users' text from doing harm."""

import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "media-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def new_token() -> str:
    """128 random bits, in hex so that messaging apps keep a link whole."""
    return secrets.token_hex(16)


def content_policy(get_response: View) -> View:
    """Middleware that lets pages run and load this site's own files and nothing else."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        return response

    return respond
