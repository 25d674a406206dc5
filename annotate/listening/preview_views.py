"""A preview's page, sounds and API. Its address is unguessable and tied to one session."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.listening.answers import Answer
from annotate.listening.api import ANSWERING, STEP, origin_of
from annotate.listening.page import render_page
from annotate.listening.preview import Preview
from annotate.listening.replies import describe
from annotate.studies.models import Clip
from annotate.studies.sound import image_response, sound_response


@require_safe
@never_cache
def page(request: HttpRequest, token: str) -> HttpResponse:
    group = Preview.open(request, token).rater.group
    join_url = reverse("preview-api", args=[token, "join"])
    api_url = join_url.removesuffix("join/")
    return render_page(request, group, join_url=join_url, api_url=api_url, preview=True)


@require_safe
def sound(request: HttpRequest, token: str, clip: int) -> HttpResponseBase:
    return sound_response(request, _clip(request, token, clip))


@require_safe
def image(request: HttpRequest, token: str, clip: int) -> HttpResponseBase:
    return image_response(request, _clip(request, token, clip))


def _clip(request: HttpRequest, token: str, clip: int) -> Clip:
    study = Preview.open(request, token).rater.group.study
    return get_object_or_404(study.clips.exclude(playable=""), pk=clip)


class PreviewApi(APIView):
    """Mirrors the rater's API under the preview's own address."""

    authentication_classes = []
    permission_classes = [AllowAny]
    schema = None

    def dispatch(self, request: HttpRequest, *args: str, **kwargs: str) -> HttpResponseBase:
        self.preview = Preview.open(request, kwargs["token"])
        return super().dispatch(request, *args, **kwargs)

    def get(self, request: Request, token: str, request_path: str) -> Response:
        sounds = reverse("preview-sound", args=[token, 0]).removesuffix("0/")
        reply = describe(self.preview.standing(), origin=origin_of(request), sounds=sounds)
        # A real way back would hand the recruiter a completion that never happened.
        reply.get("return", {}).pop("url", None)
        return Response({"key": "preview", **reply})

    post = get

    def put(self, request: Request, token: str, request_path: str) -> Response:
        subject, _, name = request_path.partition("/")
        if subject == "trials":
            self.preview.answer(name, Answer(**ANSWERING.run_validation(request.data)))
        elif subject == "steps":
            self.preview.take_step(name, STEP.run_validation(request.data))
        else:
            self.preview.skip_step()
        return self.get(request, token, request_path)
