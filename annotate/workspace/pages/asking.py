"""The page that asks before something is done that cannot be undone."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from annotate.studies.models import Study

shows_and_takes = require_http_methods(["GET", "HEAD", "POST"])


def ask_first(
    request: HttpRequest, study: Study, *, question: str, effect: str, button: str, back: str
) -> HttpResponse:
    """Its form posts to the same address. `back` names the page that cancelling returns to."""
    words = {"question": question, "effect": effect, "button": button, "back": back}
    return render(request, "workspace/ask_first.html", {"study": study, **words})
