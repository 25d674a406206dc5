"""Studies: their definitions, states, checks and progress."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import (
    OpenApiExample,
    OpenApiParameter,
    extend_schema,
    extend_schema_field,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import EarpanelError
from annotate.studies.definition import Definition, definition_of
from annotate.studies.intake import intake_counts
from annotate.studies.models import NAME_LENGTH, Study
from annotate.teams.members import studies_of
from annotate.teams.models import Role
from annotate.workspace import launch_check
from annotate.workspace.access import role_in, study_for
from annotate.workspace.actions import studies as actions
from annotate.workspace.api.base import ResearcherView, StudyView, nothing
from annotate.workspace.api.progress import ProgressOut
from annotate.workspace.progress import study_progress

_READY_MADE = OpenApiExample(
    "A ready-made study", {"ready_made": "tuning", "title": "Is it in tune?"}, request_only=True
)


class StudySummaryOut(serializers.Serializer):
    study = serializers.CharField(source="slug", help_text="Its name in addresses.")
    title = serializers.CharField()
    state = serializers.ChoiceField(Study.State.values)
    role = serializers.SerializerMethodField(help_text="Yours: viewer, editor or owner.")
    created_at = serializers.DateTimeField()

    def get_role(self, study: Study) -> str:
        return role_in(study).label.lower()


class IntakeOut(serializers.Serializer):
    total = serializers.IntegerField()
    ready = serializers.IntegerField()
    waiting = serializers.IntegerField()
    failed = serializers.IntegerField()


class StudyOut(StudySummaryOut):
    clips = serializers.SerializerMethodField()

    @extend_schema_field(IntakeOut)
    def get_clips(self, study: Study) -> dict[str, int]:
        return intake_counts(study)


class StateChange(serializers.Serializer):
    state = serializers.ChoiceField(Study.State.values)


class Copy(serializers.Serializer):
    title = serializers.CharField(max_length=NAME_LENGTH)
    clips = serializers.BooleanField(default=True, help_text="Whether to copy the clips too.")


class EditOut(serializers.Serializer):
    definition = serializers.DictField()
    problems = serializers.ListField(
        child=serializers.CharField(), help_text="What it names and the clips do not supply."
    )


class FindingOut(serializers.Serializer):
    level = serializers.ChoiceField(launch_check.LEVELS)
    text = serializers.CharField()


class CheckOut(serializers.Serializer):
    findings = FindingOut(many=True)


def _definition(request: Request) -> dict[str, Any]:
    if not isinstance(request.data, Mapping):
        raise EarpanelError("Send a JSON object with the keys of a study file.")
    return dict(request.data)


class StudiesView(ResearcherView):
    @extend_schema(responses=StudySummaryOut(many=True))
    def get(self, request: Request) -> Response:
        """List your studies."""
        return self.paged(StudySummaryOut, studies_of(self.user).order_by("pk"))

    @extend_schema(request=Definition, responses={201: StudyOut}, examples=[_READY_MADE])
    def post(self, request: Request) -> Response:
        """Create a draft from the keys of a study file, without its paths."""
        slug = str(actions.create(_definition(request), by=self.user).slug)
        return self.shown(StudyOut, study_for(self.user, slug, Role.OWNER), HTTPStatus.CREATED)


class OneStudyView(StudyView):
    @extend_schema(responses=StudyOut)
    def get(self, request: Request, slug: str) -> Response:
        """Get a study's state, and how many of its clips are ready."""
        return self.shown(StudyOut, self.study)

    @extend_schema(request=StateChange, responses=StudyOut)
    def patch(self, request: Request, slug: str) -> Response:
        """Open, pause or close a study."""
        actions.change_state(self.study, self.given(StateChange)["state"], by=self.user)
        return self.shown(StudyOut, self.study)

    @extend_schema(
        parameters=[OpenApiParameter("confirm", description="The study's name, once more.")],
        responses={204: None},
    )
    def delete(self, request: Request, slug: str) -> Response:
        """Erase a study for good.

        Without `confirm` nothing is deleted, and the refusal says what would go.
        """
        study = study_for(self.user, slug, Role.OWNER)
        actions.delete(study, confirmation=request.query_params.get("confirm", ""))
        return nothing()


class DefinitionView(StudyView):
    @extend_schema(responses=Definition)
    def get(self, request: Request, slug: str) -> Response:
        """Get a study's whole definition."""
        return Response(definition_of(self.study))

    @extend_schema(request=Definition, responses=EditOut)
    def put(self, request: Request, slug: str) -> Response:
        """Replace the definition.

        An edit that would change the meaning of stored votes is refused.
        """
        return self._edit(_definition(request))

    @extend_schema(request=Definition, responses=EditOut)
    def patch(self, request: Request, slug: str) -> Response:
        """Replace the definition's top-level keys that are given, and keep the others."""
        return self._edit(definition_of(self.study) | _definition(request))

    def _edit(self, definition: dict[str, Any]) -> Response:
        problems = actions.edit(self.study, definition, by=self.user)
        return self.shown(EditOut, {"definition": definition_of(self.study), "problems": problems})


class CopiesView(StudyView):
    @extend_schema(request=Copy, responses={201: StudyOut})
    def post(self, request: Request, slug: str) -> Response:
        """Copy a study, without its votes.

        The clips follow as the copy's first upload.
        """
        slug = str(actions.copy(self.study, **self.given(Copy), by=self.user).slug)
        return self.shown(StudyOut, study_for(self.user, slug, Role.OWNER), HTTPStatus.CREATED)


class CheckView(StudyView):
    reading = Role.EDITOR

    @extend_schema(responses=CheckOut)
    def get(self, request: Request, slug: str) -> Response:
        """Check a study before opening it."""
        return self.shown(CheckOut, {"findings": launch_check.check(self.study)})


class ProgressView(StudyView):
    @extend_schema(responses=ProgressOut)
    def get(self, request: Request, slug: str) -> Response:
        """Get progress by group, votes over time, drop-out, playback faults and flagged raters."""
        return self.shown(ProgressOut, study_progress(self.study))
