"""A study's raters, and leaving one out."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.listening.models import Rater
from annotate.listening.rater_table import RATER_HELP
from annotate.results.rater_list import chosen_raters, rater_rows
from annotate.workspace.actions import results as actions
from annotate.workspace.api.base import StudyView, nothing
from annotate.workspace.api.clips import SEARCH
from annotate.workspace.api.results import FOCUS
from annotate.workspace.focus import focus_of

MAX_REASON = 500


class RaterOut(serializers.Serializer):
    id = serializers.IntegerField(source="rater.pk")
    rater = serializers.CharField(source="rater.name", help_text=RATER_HELP["rater"])
    group = serializers.CharField(source="rater.group.name")
    outcome = serializers.SerializerMethodField(help_text=RATER_HELP["outcome"])
    trials = serializers.IntegerField(source="rater.answered", help_text=RATER_HELP["trials"])
    excluded = serializers.CharField(
        source="rater.excluded", allow_blank=True, help_text=RATER_HELP["excluded"]
    )
    found = serializers.DictField(help_text="Their statistics and `flags` in the latest results.")

    def get_outcome(self, row: dict[str, Any]) -> str:
        return row["rater"].outcome if row["rater"].consented_at else "imported"


class Exclusion(serializers.Serializer):
    reason = serializers.CharField(max_length=MAX_REASON, help_text="The report quotes it.")


class RatersView(StudyView):
    tag = "raters"

    @extend_schema(parameters=[SEARCH, *FOCUS], responses=RaterOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List a study's raters, the flagged first."""
        report = focus_of(request, self.study).report()
        ids = chosen_raters(self.study, report, request.query_params)
        return self.paged(RaterOut, ids, lambda page: rater_rows(page, report))


class ExclusionView(StudyView):
    tag = "raters"

    def rater(self, number: int) -> Rater:
        return get_object_or_404(Rater, group__study=self.study, pk=number)

    @extend_schema(request=Exclusion, responses={204: None})
    def put(self, request: Request, slug: str, number: int) -> Response:
        """Leave a rater's votes out of the results, and open their places to others."""
        actions.exclude_rater(self.user, self.rater(number), self.given(Exclusion)["reason"])
        return nothing()

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Count an excluded rater's votes again."""
        actions.include_rater(self.user, self.rater(number))
        return nothing()
