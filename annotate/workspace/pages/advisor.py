"""The advisor: the singer's page and endpoint, and the tab on which a researcher sets it up."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.results.advisor import MAX_SECONDS, advise_on, advisor_of, scores_offered
from annotate.results.models import Advisor, Run
from annotate.studies.models import Study
from annotate.teams.members import studies_of
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import results as actions
from annotate.workspace.addresses import public_url


def _reachable(token: str, user: Any) -> Advisor:
    """A closed advisor can still be tried by the study's own team."""
    advisors = Advisor.objects.filter(study__slug__isnull=False).select_related("study", "run")
    advisor = advisors.filter(token=token).first()
    if advisor and (
        advisor.open
        or (user.is_authenticated and studies_of(user).filter(advisor=advisor).exists())
    ):
        return advisor
    raise Http404("This advisor is not open.")


@login_not_required
@require_safe
@never_cache
def advisor_page(request: HttpRequest, token: str) -> HttpResponse:
    advisor = _reachable(token, request.user)
    context = {"advisor": advisor, "pieces": scores_offered(advisor), "max_seconds": MAX_SECONDS}
    return render(request, "results/advisor.html", context)


class Take(serializers.Serializer):
    take = serializers.FileField(help_text="The recording, in any usual format.")
    score = serializers.FileField(required=False, help_text="MIDI or MusicXML.")
    part = serializers.CharField(required=False, allow_blank=True, max_length=200)
    piece = serializers.CharField(required=False, allow_blank=True, max_length=1000)


class AdviceView(APIView):
    authentication_classes = [SessionAuthentication]
    permission_classes = [AllowAny]
    parser_classes = [MultiPartParser]

    def post(self, request: Request, token: str) -> Response:
        """The verdict on a take, its tuning, and the passages that are off. Nothing is kept."""
        advisor = _reachable(token, request.user)
        sent = Take(data=request.data)
        sent.is_valid(raise_exception=True)
        return Response(advise_on(advisor, **sent.validated_data))


@require_http_methods(["GET", "HEAD", "POST"])
@study_page()
def advisor_settings(request: HttpRequest, study: Study) -> HttpResponse:
    models = Run.objects.filter(question__study=study, experiment="train").exclude(result="")
    if request.method == "POST":
        number = request.POST.get("run", "")[:12]
        run = get_object_or_404(models, pk=number) if number.isdecimal() else None
        actions.set_advisor(researcher(request), study, run=run, open="open" in request.POST)
        messages.success(request, "The advisor's settings are saved.")
        return redirect("advisor-settings", study.slug)
    advisor = advisor_of(study)
    context = {
        "study": study,
        "advisor": advisor,
        "address": public_url(request, advisor.get_absolute_url()),
        "models": models.select_related("question"),
        "chosen": request.GET.get("run") or str(advisor.run_id or ""),
    }
    return render(request, "results/advisor_settings.html", context)
