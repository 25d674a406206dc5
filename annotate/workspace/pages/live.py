"""Parts of a page that refresh by themselves."""

import hashlib
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import patch_vary_headers


def render_live(
    request: HttpRequest, page: str, part: str, context: dict[str, Any], *, seconds: int
) -> HttpResponse:
    """The page with `part` in it as `live`, or for htmx the part alone.

    A part that has not changed is not sent again, so the reader keeps their place in it. It must
    hold no CSRF token, which differs each time.
    """
    content = render_to_string(part, context, request)
    version = hashlib.sha256(f"{seconds} {content}".encode()).hexdigest()[:16]
    live = {"live": {"content": content, "version": version, "seconds": seconds}}
    if "HX-Request" not in request.headers:
        response = render(request, page, context | live)
    elif request.headers.get("Seen") == version:
        response = HttpResponse(status=HTTPStatus.NO_CONTENT)
    else:
        response = render(request, "workspace/live.html", live)
    patch_vary_headers(response, ["HX-Request"])
    return response
