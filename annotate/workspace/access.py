"""The one gate through which every page and API route reaches a study."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control

from analysis.errors import EarpanelError
from annotate.studies.models import Study
from annotate.teams.members import studies_of
from annotate.teams.models import Member, Role

Page = Callable[..., HttpResponseBase]
READING = ("GET", "HEAD", "OPTIONS")


def researcher(request: Any) -> User:
    assert isinstance(request.user, User)
    return request.user


def study_for(user: User, slug: str, role: Role) -> Study:
    """To an outsider, a study that exists looks like one that does not."""
    try:
        study = get_object_or_404(studies_of(user), slug=slug)
    except Http404:
        raise Http404("There is no such study.") from None
    if role_in(study) < role:
        raise PermissionDenied(f"Only the study's {role.label.lower()}s can do this.")
    return study


def role_in(study: Study) -> Role:
    """Of a study that came through `study_for` or `studies_of`."""
    return Role(vars(study)["role"])


def member_to_remove(user: User, study: Study, number: int) -> Member:
    """Anyone may leave, and owners may remove others."""
    member = get_object_or_404(study.members, pk=number)
    if member.user != user and role_in(study) < Role.OWNER:
        raise PermissionDenied("Only the study's owners can do this.")
    return member


def study_page(reading: Role = Role.VIEWER, writing: Role = Role.EDITOR) -> Callable[[Page], Page]:
    """The view gets the study in place of its slug. Bad input is shown as a message."""

    def guard(view: Page) -> Page:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **rest: Any) -> HttpResponseBase:
            reads = request.method in READING
            study = study_for(
                researcher(request), slug, reading if reads else max(reading, writing)
            )
            try:
                response = view(request, study, **rest)
            except EarpanelError as error:
                context = {"study": study, "refusal": str(error)}
                response = render(request, "workspace/refusal.html", context, status=400)
            patch_cache_control(response, private=True, no_cache=True)
            return response

        return guarded

    return guard
