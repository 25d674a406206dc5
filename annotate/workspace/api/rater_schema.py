"""The schema of the routes that raters and singers use, whose views are kept lean."""

from typing import Any

from drf_spectacular.extensions import OpenApiViewExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.serializers import CharField, DictField, IntegerField

from annotate.listening import api
from annotate.listening.models import Rater
from annotate.workspace.pages.advisor import AdviceView, Take

_STEPS = ("questionnaire", "volume", "headphones", "closing_questionnaire")


class SoundOut(serializers.Serializer):
    url = CharField(help_text="Needs no header, and answers byte ranges.")


class TrialOut(serializers.Serializer):
    id = CharField()
    clips = SoundOut(many=True)
    reference = SoundOut(required=False)
    image = SoundOut(required=False)
    training = DictField(required=False, help_text="The right `answers`, and `feedback`.")


class StandingOut(serializers.Serializer):
    state = serializers.ChoiceField(["rating", "waiting", "done", "closed", "screened_out"])
    trials = TrialOut(many=True, help_text="The rater's open trials, in order.")
    answered = IntegerField(required=False)
    edition = CharField(required=False, help_text="Changes when the study is edited.")
    step = DictField(required=False, help_text="What must be done first, under its `name`.")
    retry_after = IntegerField(required=False, help_text="Seconds, while waiting.")
    outcome = serializers.ChoiceField(Rater.Outcome.values, required=False)
    stopped = serializers.BooleanField(required=False)

    def get_fields(self) -> dict[str, Any]:
        way_back = DictField(required=False, help_text="The recruiter's `code` and `url`.")
        return super().get_fields() | {"return": way_back}


class JoinedOut(StandingOut):
    key = CharField(allow_null=True, help_text="Null if the study takes nobody new.")


class StepAnswers(serializers.Serializer):
    answers = serializers.JSONField(
        required=False, help_text="A questionnaire's by item, or the headphone check's in a list."
    )
    attempt = IntegerField(required=False, help_text="Of the headphone check.")


def _operation(summary: str, **details: Any) -> Any:
    usual: dict[str, Any] = {"request": None, "responses": {200: StandingOut}}
    return extend_schema(summary=summary, **usual | details)


def _describe(view: type, tag: str = "rating", **methods: Any) -> None:
    class Described(OpenApiViewExtension):
        target_class = view

        def view_replacement(self) -> Any:
            return extend_schema_view(**methods)(type(view.__name__, (view,), {"tag": tag}))


_describe(
    api.JoinView,
    post=_operation(
        "Join by a link, or resume as the same rater", request=api.Joining, responses=JoinedOut
    ),
)
_describe(api.TrialsView, get=_operation("Resume: get the open trials"))
_describe(
    api.TrialView,
    put=_operation(
        "Answer a trial, and get what comes next",
        description="Sending it again changes nothing. A correction carries a higher `revision`.",
        request=api.Answering,
    ),
)
_describe(
    api.StepView,
    put=_operation(
        "Take a step that is not a trial",
        request=StepAnswers,
        parameters=[OpenApiParameter("name", location=OpenApiParameter.PATH, enum=_STEPS)],
    ),
)
_describe(api.StopView, put=_operation("Rate no more"), delete=_operation("Rate on after all"))
_describe(api.WithdrawalView, delete=_operation("Withdraw, which erases the rater's answers"))
_describe(
    AdviceView,
    "advisor",
    post=extend_schema(request=Take, responses=OpenApiTypes.OBJECT, auth=[{}]),  # type: ignore[list-item]
)
