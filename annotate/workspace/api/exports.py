"""Files: those that a job prepares, and those that a page's own view makes on request."""

import inspect
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.archive.exports import request_export
from annotate.archive.models import Export
from annotate.archive.tables import NotReadyError
from annotate.teams.models import Role
from annotate.workspace.access import Page
from annotate.workspace.api.base import RETRY_SECONDS, JobOut, StudyView, status_of


class NewExport(serializers.Serializer):
    kind = serializers.ChoiceField(
        Export.Kind.values, help_text="`html` is the report, and `zip` is everything."
    )


class ExportOut(NewExport):
    id = serializers.IntegerField()
    job = JobOut(allow_null=True)
    url = serializers.SerializerMethodField(help_text="Of the file, once it is ready.")
    created_at = serializers.DateTimeField()

    def get_url(self, export: Export) -> str | None:
        path = reverse("api-export-file", args=[export.study.slug, export.pk])
        return self.context["request"].build_absolute_uri(path) if export.stored else None


class ExportsView(StudyView):
    writing = Role.VIEWER
    tag = "exports"

    @extend_schema(responses=ExportOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the latest report and zip."""
        return self.paged(ExportOut, self.study.exports.select_related("job").order_by("-pk"))

    @extend_schema(request=NewExport, responses={202: ExportOut})
    def post(self, request: Request, slug: str) -> Response:
        """Have the report, or the zip of everything, prepared."""
        export = request_export(self.study, Export.Kind(self.given(NewExport)["kind"]))
        return self.shown(ExportOut, export, HTTPStatus.ACCEPTED)


class ExportView(StudyView):
    tag = "exports"

    @extend_schema(responses={200: ExportOut, 202: ExportOut})
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Follow an export.

        The status is 202 until its job has finished.
        """
        export = get_object_or_404(self.study.exports.select_related("job"), pk=number)
        return self.shown(ExportOut, export, status_of(export.job))


def file_view(
    page: Page,
    summary: str,
    *,
    tag: str,
    role: Role = Role.VIEWER,
    query: Sequence[OpenApiParameter] = (),
    **allowed: Sequence[str],
) -> Callable[..., HttpResponseBase]:
    """An endpoint that gives the file that `page` gives. `allowed` lists its path's values."""
    in_path = [
        OpenApiParameter(name, location=OpenApiParameter.PATH, enum=list(values))
        for name, values in allowed.items()
    ]
    responses = {
        (200, "*/*"): OpenApiTypes.BINARY,
        409: OpenApiResponse(description="It is still being worked out. Ask again."),
    }

    @extend_schema(
        summary=summary, description="", parameters=[*in_path, *query], responses=responses
    )
    def get(view: StudyView, request: Request, slug: str, **rest: Any) -> HttpResponseBase:
        try:
            return inspect.unwrap(page)(request, view.study, **rest)
        except NotReadyError as waiting:
            retry = {"Retry-After": str(RETRY_SECONDS)}
            return Response({"detail": str(waiting)}, HTTPStatus.CONFLICT, headers=retry)

    name = page.__name__.title().replace("_", "")
    view: type[StudyView] = type(name, (StudyView,), {"get": get, "reading": role, "tag": tag})
    return view.as_view()
