"""A study's clips, with what was measured in each and what raters said of it."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.listening.table import marked_passages
from annotate.results import inspecting, measuring
from annotate.results.clip_list import SORTS, chosen_clips, clip_rows
from annotate.studies.models import Clip
from annotate.workspace.actions import results as actions
from annotate.workspace.actions.files import remove_clips
from annotate.workspace.api.base import JobOut, StudyView, nothing
from annotate.workspace.api.results import FOCUS
from annotate.workspace.focus import focus_of

SEARCH = OpenApiParameter("search", description="Part of a name.")


class ClipOut(serializers.Serializer):
    id = serializers.IntegerField()
    clip = serializers.CharField(source="name")
    file = serializers.CharField(source="file_name", allow_blank=True)
    start = serializers.FloatField(allow_null=True)
    end = serializers.FloatField(allow_null=True)
    performer = serializers.CharField(allow_blank=True)
    score = serializers.CharField(source="score_name", allow_blank=True)
    metadata = serializers.DictField()
    role = serializers.ChoiceField(Clip.Role.values)
    pitch = serializers.DictField(help_text="Pitch settings that replace the study's.")
    duration = serializers.FloatField(allow_null=True, help_text="Null until it can be played.")
    intake = JobOut(allow_null=True, help_text="Its `error` says why a file cannot be used.")


class ListedClipOut(ClipOut):
    disagreement = serializers.FloatField(allow_null=True, help_text="In the latest results.")
    labels = serializers.DictField(help_text="Each group's consensus, in the latest results.")


class InspectedClipOut(ClipOut):
    descriptors = serializers.DictField(help_text="Null for one that could not be measured.")
    missing = serializers.DictField(help_text="Why each null descriptor is null.")
    fault = serializers.CharField(allow_blank=True, help_text="Of its file or its score.")
    drawing = serializers.DictField(help_text="The pitch contour, its notes and the aligned score.")
    votes = serializers.DictField(
        source="answers", help_text="By question and group, each answer's count."
    )
    passages = serializers.ListField(child=serializers.DictField())


class Tracking(serializers.Serializer):
    pitch = serializers.DictField(
        help_text="Any of method, min_hz, max_hz and voicing. Empty returns to the study's."
    )


def _with(clip: Clip, **found: Any) -> Clip:
    vars(clip).update(found)
    return clip


class ClipsView(StudyView):
    tag = "clips"

    @extend_schema(
        parameters=[
            SEARCH,
            OpenApiParameter("sort", enum=list(SORTS)),
            OpenApiParameter("cell", description="Of the contingency table, such as `0-1`."),
            *FOCUS,
        ],
        responses=ListedClipOut(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        """List a study's clips."""
        report = focus_of(request, self.study).report()
        return self.paged(
            ListedClipOut,
            chosen_clips(self.study, report, request.query_params),
            lambda ids: [_with(**row) for row in clip_rows(ids, report)],
        )


class ClipView(StudyView):
    tag = "clips"

    def clip(self, number: int) -> Clip:
        return get_object_or_404(self.study.clips.select_related("intake"), pk=number)

    @extend_schema(responses={200: InspectedClipOut, 202: InspectedClipOut})
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Get a clip's descriptors, pitch contour and votes.

        The status is 202 while it is being measured.
        """
        clip = self.clip(number)
        inspection = inspecting.inspection_of(clip, patience=settings.PAGE_PATIENCE_SECONDS)
        measured = measuring.measurement_of(clip)
        votes = {
            each["question"].name: {group["name"]: dict(group["bars"]) for group in each["groups"]}
            for each in inspecting.votes_on(clip)
        }
        _with(
            clip,
            descriptors=measured.values if measured else {},
            missing=measured.missing if measured else {},
            fault=measured.fault if measured else "",
            drawing=inspection.drawing if inspection else {},
            answers=votes,
            passages=marked_passages(clip),
        )
        return self.shown(
            InspectedClipOut, clip, HTTPStatus.OK if inspection else HTTPStatus.ACCEPTED
        )

    @extend_schema(request=Tracking, responses=ClipOut)
    def patch(self, request: Request, slug: str, number: int) -> Response:
        """Track a clip's pitch again, with settings of its own."""
        actions.retrack(self.user, clip := self.clip(number), self.given(Tracking)["pitch"])
        return self.shown(ClipOut, clip)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Remove a clip that no rater has had."""
        remove_clips(self.study, [self.clip(number)], by=self.user)
        return nothing()
