"""The rater's API, which the rating page itself uses."""

from functools import cache
from typing import Any

from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotFound
from rest_framework.permissions import AllowAny, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.views import APIView

from annotate.listening import path, sql
from annotate.listening.answers import record_answer
from annotate.listening.joining import join, withdraw
from annotate.listening.models import Rater, Trial
from annotate.listening.replies import describe
from annotate.listening.standing import Standing
from annotate.studies.models import Link

MAX_NUMBER = 2**31 - 1
MAX_FAULT = 500


class RaterKey(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[None, Rater]:
        found = key.isalnum() and sql.rows(
            "SELECT r.id, r.group_id FROM listening_rater r JOIN studies_link l ON l.id = r.link_id"
            ' WHERE r."key" = %s AND NOT l.revoked',
            key,
        )
        if not found:
            raise AuthenticationFailed("This key is not known, or was revoked.")
        return None, Rater.from_db(None, ["id", "group_id"], found[0])


class IsRater(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Rater)


class RaterView(APIView):
    authentication_classes = [RaterKey]
    permission_classes = [IsRater]

    @property
    def rater(self) -> Rater:
        assert isinstance(self.request.auth, Rater)
        return self.request.auth


class Joining(serializers.Serializer):
    consent = serializers.BooleanField()
    nonce = serializers.CharField(max_length=200, default="", allow_blank=True)
    recruiter_id = serializers.CharField(default="", allow_blank=True)

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise serializers.ValidationError("Taking part needs consent.")
        return consent


class Answering(serializers.Serializer):
    answers = serializers.DictField(required=False)
    fault = serializers.CharField(max_length=MAX_FAULT, required=False)
    edition = serializers.CharField(max_length=32, required=False)
    revision = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER, required=False)
    seconds = serializers.FloatField(min_value=0, max_value=MAX_NUMBER, required=False)
    heard_seconds = serializers.FloatField(min_value=0, max_value=MAX_NUMBER, required=False)
    plays = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("answers" in attrs) == ("fault" in attrs):
            raise serializers.ValidationError('Either "answers" or "fault" is required.')
        return attrs


# Building a serializer's fields costs more than using them, and checking keeps no state in it.
ANSWERING = Answering()
STEP = serializers.DictField()


class JoinView(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    def post(self, request: Request, token: str) -> Response:
        link = Link.objects.usable().select_related("group__study").filter(token=token).first()
        if link is None:
            raise NotFound("This link is not known, or was revoked.")
        joining = Joining(data=request.data)
        joining.is_valid(raise_exception=True)
        given = joining.validated_data
        in_link = request.query_params.get(link.group.recruiter.get("id_parameter", ""), "")
        standing = join(link, nonce=given["nonce"], recruiter_id=given["recruiter_id"] or in_link)
        if standing is None:
            return Response({"key": None, "state": "closed", "trials": []})
        return _reply(standing, request, key=standing.rater.key)


class TrialsView(RaterView):
    def get(self, request: Request) -> Response:
        return _reply(path.resume(self.rater), request)


class TrialView(RaterView):
    def put(self, request: Request, token: str) -> Response:
        try:
            standing = record_answer(self.rater, token, **ANSWERING.run_validation(request.data))
        except Trial.DoesNotExist:
            raise NotFound("This is not one of your trials.") from None
        return _reply(standing, request)


class StepView(RaterView):
    def put(self, request: Request, name: str) -> Response:
        return _reply(path.take_step(self.rater, name, STEP.run_validation(request.data)), request)


class StopView(RaterView):
    def put(self, request: Request) -> Response:
        return _reply(path.choose_to_stop(self.rater, stopped=True), request)

    def delete(self, request: Request) -> Response:
        return _reply(path.choose_to_stop(self.rater, stopped=False), request)


class WithdrawalView(RaterView):
    def delete(self, request: Request) -> Response:
        return _reply(withdraw(self.rater), request)


def origin_of(request: Request) -> str:
    return f"{request.scheme}://{request.get_host()}"


def _reply(standing: Standing, request: Request, **more: str) -> Response:
    reply = more | describe(standing, origin=origin_of(request), sounds=_sounds())
    return Response(reply, headers={"Cache-Control": "no-store"})


@cache
def _sounds() -> str:
    return reverse("sound", ["-"]).removesuffix("-/")
