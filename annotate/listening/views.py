"""What a rater's browser opens: the rating page and the sounds."""

from django.contrib.auth.decorators import login_not_required
from django.db.models import Avg, Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.listening.joining import consent_text
from annotate.listening.models import Slot
from annotate.studies.models import Link
from annotate.studies.sound import sound_response


@login_not_required
@require_safe
@never_cache
def rating_page(request: HttpRequest, token: str) -> HttpResponse:
    link = Link.objects.usable().select_related("group__study").filter(token=token).first()
    if link is None:
        return render(request, "listening/unknown_link.html", status=404)
    study = link.group.study
    clips = study.clips.exclude(playable="").aggregate(count=Count("pk"), seconds=Avg("duration"))
    most = min(clips["count"], link.group.clips_per_rater or clips["count"])
    context = {
        "study": study,
        "consent": consent_text(study),
        "questions": study.questions.all(),
        "most_clips": most,
        "clip_seconds": max(1, round(clips["seconds"] or 0)),
        "page": {
            "joinUrl": reverse("api-join", args=[token]),
            "trialsUrl": reverse("api-trials"),
            "listenSeconds": study.listen_seconds,
            "mostClips": most,
        },
    }
    return render(request, "listening/rate.html", context)


@login_not_required
@require_safe
def sound(request: HttpRequest, token: str) -> HttpResponseBase:
    """An audio element cannot send a key, so the unguessable address stands in for it."""
    slots = Slot.objects.filter(trial__rater__link__revoked=False).select_related("clip")
    return sound_response(request, get_object_or_404(slots, token=token).clip)
