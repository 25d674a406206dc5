"""What a rater's browser opens: the rating page and the sounds."""

from django.contrib.auth.decorators import login_not_required
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from analysis.trials import headphones
from annotate.listening import sql
from annotate.listening.page import render_page
from annotate.listening.steps import headphone_seed
from annotate.studies.definition import LANGUAGES
from annotate.studies.models import Clip, Link
from annotate.studies.sound import image_response, made_sound_response, sound_response


@login_not_required
@require_safe
@never_cache
def rating_page(request: HttpRequest, token: str) -> HttpResponse:
    link = Link.objects.usable().select_related("group__study").filter(token=token).first()
    if link is None:
        with translation.override(_language_of(request)):
            return render(request, "listening/unknown_link.html", status=404)
    return render_page(
        request,
        link.group,
        join_url=reverse("api-join", args=[token]),
        api_url=reverse("api-trials").removesuffix("trials/"),
        personal=link.personal,
    )


@login_not_required
@require_safe
def sound(request: HttpRequest, token: str) -> HttpResponseBase:
    return sound_response(request, _clip_in(token))


@login_not_required
@require_safe
def image(request: HttpRequest, token: str) -> HttpResponseBase:
    return image_response(request, _clip_in(token))


@login_not_required
@require_safe
def volume_sound(request: HttpRequest) -> HttpResponseBase:
    from analysis.trials import volume

    copy = volume.volume_sound()
    return made_sound_response(request, copy.content, copy.suffix)


@login_not_required
@require_safe
def headphone_example(request: HttpRequest) -> HttpResponseBase:
    return made_sound_response(request, headphones.example(), ".wav")


@login_not_required
@require_safe
def headphone_sound(request: HttpRequest, name: str) -> HttpResponseBase:
    try:
        return made_sound_response(request, headphones.sound(headphone_seed(name)), ".wav")
    except BadSignature:
        raise Http404 from None


def _language_of(request: HttpRequest) -> str:
    language = translation.get_language_from_request(request)[:2]
    return language if language in LANGUAGES else "en"


def _clip_in(slot_token: str) -> Clip:
    """An audio element cannot send a key, so the slot's unguessable address stands in for it."""
    for found in sql.rows(
        "SELECT c.id, c.image, c.playable FROM listening_slot s"
        " JOIN studies_clip c ON c.id = s.clip_id JOIN listening_trial t ON t.id = s.trial_id"
        " JOIN listening_rater r ON r.id = t.rater_id JOIN studies_link l ON l.id = r.link_id"
        " WHERE s.token = %s AND NOT l.revoked",
        slot_token,
    ):
        return Clip.from_db(None, ["id", "image", "playable"], found)
    raise Http404
