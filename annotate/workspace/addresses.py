"""Links that are handed to other people."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


def public_url(request: HttpRequest, path: str) -> str:
    """Joined by hand, since quoting would spoil a recruiter's placeholder."""
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + path


def only_on_this_computer(request: HttpRequest) -> bool:
    return urlsplit(public_url(request, "/")).hostname in _THIS_COMPUTER
