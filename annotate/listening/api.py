"""The rater's API, which the rating page itself uses."""

from typing import Any

from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotFound
from rest_framework.permissions import AllowAny, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.views import APIView

from annotate.listening.answers import record_answer
from annotate.listening.assignment import Standing, resume
from annotate.listening.joining import join
from annotate.listening.models import Rater, Trial
from annotate.studies.models import Link

RETRY_SECONDS = 5
MAX_NUMBER = 2**31 - 1


class RaterKey(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[None, Rater]:
        try:
            return None, Rater.objects.get(key=key, link__revoked=False)
        except Rater.DoesNotExist:
            raise AuthenticationFailed("This key is not known, or was revoked.") from None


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

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise serializers.ValidationError("Taking part needs consent.")
        return consent


class Answer(serializers.Serializer):
    answers = serializers.DictField(child=serializers.CharField(max_length=1000))
    revision = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER, required=False)
    seconds = serializers.FloatField(min_value=0, max_value=MAX_NUMBER, required=False)
    heard_seconds = serializers.FloatField(min_value=0, max_value=MAX_NUMBER, required=False)
    plays = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER, required=False)


class JoinView(APIView):
    permission_classes = [AllowAny]

    def post(self, request: Request, token: str) -> Response:
        link = Link.objects.usable().filter(token=token).first()
        if link is None:
            raise NotFound("This link is not known, or was revoked.")
        joining = Joining(data=request.data)
        joining.is_valid(raise_exception=True)
        standing = join(link, nonce=joining.validated_data["nonce"])
        if standing is None:
            return Response({"key": None, "state": "closed", "trials": []})
        return Response({"key": standing.rater.key, **_describe(standing, request)})


class TrialsView(RaterView):
    def get(self, request: Request) -> Response:
        return Response(_describe(resume(self.rater), request))


class TrialView(RaterView):
    def put(self, request: Request, token: str) -> Response:
        answer = Answer(data=request.data)
        answer.is_valid(raise_exception=True)
        try:
            standing = record_answer(self.rater, token, **answer.validated_data)
        except Trial.DoesNotExist:
            raise NotFound("This is not one of your trials.") from None
        return Response(_describe(standing, request))


def _describe(standing: Standing, request: Request) -> dict[str, Any]:
    """Nothing here may tell a rater which file a clip is, or what a trial is for."""
    trials = [
        {
            "id": each.trial.token,
            "clips": [
                {"url": reverse("sound", [slot.token], request=request)} for slot in each.slots
            ],
        }
        for each in standing.trials
    ]
    retry = {"retry_after": RETRY_SECONDS} if standing.state == "waiting" else {}
    return {"state": standing.state, "answered": standing.rater.answered, "trials": trials, **retry}
