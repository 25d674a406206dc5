"""The schema, and the page that shows it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.workspace.api.base import PersonalToken, ResearcherView


class SchemaView(ResearcherView):
    authentication_classes = [PersonalToken, SessionAuthentication]  # type: ignore[list-item]
    schema = None

    def get(self, request: Request) -> Response:
        from annotate.workspace.api.schema import schema

        return Response(schema())


@require_safe
def docs_page(request: HttpRequest) -> HttpResponse:
    return render(request, "workspace/api_docs.html")
