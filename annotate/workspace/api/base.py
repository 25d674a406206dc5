"""What the researcher's endpoints share: tokens, the gate to a study, and paging."""

from collections.abc import Callable, Sequence
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.tokens import holder_of
from annotate.studies.models import Study
from annotate.teams.models import Role
from annotate.workspace.access import READING, researcher, study_for

RETRY_SECONDS = 1


class PersonalToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if (user := holder_of(key)) is None:
            raise AuthenticationFailed("This token is not known, or was revoked.")
        return user, None


class Paging(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 5000


class AnyAccept(DefaultContentNegotiation):
    """An address says which format it gives, so a client that asks for CSV is not refused."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class ResearcherView(APIView):
    authentication_classes = [PersonalToken]
    content_negotiation_class = AnyAccept
    pagination_class = Paging
    tag = "studies"

    @cached_property
    def user(self) -> User:
        return researcher(self.request)

    def given(self, body: type[serializers.Serializer]) -> dict[str, Any]:
        sent = body(data=self.request.data)
        sent.is_valid(raise_exception=True)
        return dict(sent.validated_data)

    def shown(self, shape: type[serializers.Serializer], row: Any, status: int = 200) -> Response:
        """With the status 202, the client is told when to ask again."""
        retry = {"Retry-After": str(RETRY_SECONDS)} if status == HTTPStatus.ACCEPTED else None
        return Response(shape(row, context={"request": self.request}).data, status, headers=retry)

    def paged(
        self,
        shape: type[serializers.Serializer],
        rows: Any,
        completed: Callable[[list[Any]], Sequence[Any]] = list,
    ) -> Response:
        """`completed` looks up the details of one page's rows."""
        paging = self.pagination_class()
        page = completed(paging.paginate_queryset(rows, self.request) or [])
        listed = shape(page, many=True, context={"request": self.request})
        return paging.get_paginated_response(listed.data)

    def finalize_response(
        self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any
    ) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)  # type: ignore[arg-type]


class StudyView(ResearcherView):
    """No method runs before the user's role has been checked."""

    reading = Role.VIEWER
    writing = Role.EDITOR
    study: Study

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.reading if request.method in READING else max(self.reading, self.writing)
        self.study = study_for(self.user, kwargs["slug"], role)


class JobOut(serializers.Serializer):
    state = serializers.ChoiceField(["queued", "running", "done", "failed"])
    steps_done = serializers.IntegerField()
    steps = serializers.IntegerField()
    error = serializers.CharField(allow_blank=True)


def status_of(job: Any) -> int:
    return HTTPStatus.ACCEPTED if job and job.unfinished else HTTPStatus.OK


def nothing() -> Response:
    return Response(status=HTTPStatus.NO_CONTENT)
