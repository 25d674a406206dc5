"""The Clips tab: the list, and the inspector of one clip."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from analysis.audio.pitch_settings import RANGES, PitchSettings
from analysis.errors import EarpanelError
from annotate.listening.table import marked_passages
from annotate.results import inspecting, measuring
from annotate.results.clip_list import SORTS, chosen_clips, clip_rows
from annotate.results.models import Inspection
from annotate.studies.models import Clip, Study
from annotate.studies.sound import sound_response, stored_response
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import results as actions
from annotate.workspace.downloads import download, figure_format
from annotate.workspace.focus import focus_of

CLIPS_A_PAGE = 50


class PitchForm(forms.Form):
    method = forms.ChoiceField(label="Tracker", choices=[(name, name) for name in RANGES])
    min_hz = forms.FloatField(label="Lowest pitch, in Hz")
    max_hz = forms.FloatField(label="Highest pitch, in Hz")
    voicing = forms.FloatField(label="Confidence needed, from 0 to 1")


@require_safe
@study_page()
def clip_list(request: HttpRequest, study: Study) -> HttpResponse:
    focus = focus_of(request, study)
    report = focus.report(wait="now" not in request.GET)
    chosen = chosen_clips(study, report, request.GET)
    page = Paginator(chosen, CLIPS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "study": study,
        "focus": focus,
        "report": report,
        "page": page,
        "rows": clip_rows(list(page), report),
        "sorts": SORTS.items(),
        "kept": [
            (k, v) for k, v in request.GET.items() if k not in ("search", "sort", "page", "now")
        ],
    }
    return render(request, "results/clips.html", context)


@require_safe
@study_page()
def named_clip(request: HttpRequest, study: Study) -> HttpResponse:
    """Tables know clips by name alone."""
    clip = get_object_or_404(study.clips, name=request.GET.get("name", "").replace("\0", ""))
    return redirect("clip-sound" if "sound" in request.GET else "clip", study.slug, clip.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@study_page()
def inspector(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    clip = get_object_or_404(study.clips.select_related("intake"), pk=number)
    initial = measuring.pitch_settings(clip).to_dict()
    form = PitchForm(request.POST or None, initial=initial, label_suffix="")
    if request.method == "POST" and _retracked(request, clip, form):
        return redirect("clip", study.slug, clip.pk)
    inspection = inspecting.inspection_of(clip, patience=settings.PAGE_PATIENCE_SECONDS)
    context: dict[str, Any] = {
        "study": study,
        "clip": clip,
        "form": form,
        "inspection": inspection,
        "votes": inspecting.votes_on(clip),
        "previous": study.clips.filter(name__lt=clip.name).order_by("-name").first(),
        "next": study.clips.filter(name__gt=clip.name).order_by("name").first(),
    }
    if inspection and (measurement := measuring.measurement_of(clip)):
        context |= {
            "fault": measurement.fault,
            "families": inspecting.descriptors_of(clip, measurement),
            "drawing": inspection.drawing and inspection.drawing | {"marks": marked_passages(clip)},
            "figures": [
                {"name": name, "title": title, "url": _figure_url(inspection, name)}
                for name, title in inspecting.FIGURES.items()
                if name in inspection.figures
            ],
        }
    return render(request, "results/clip.html", context)


def _figure_url(inspection: Inspection, name: str) -> str:
    clip = inspection.clip
    path = reverse("clip-figure", args=[clip.study.slug, clip.pk, name, "svg"])
    return f"{path}?of={inspection.key[:8]}"


def _retracked(request: HttpRequest, clip: Clip, form: PitchForm) -> bool:
    own = {}
    if "reset" not in request.POST:
        if not form.is_valid():
            return False
        usual = PitchSettings.from_dict(clip.study.pitch).to_dict()
        own = {name: value for name, value in form.cleaned_data.items() if value != usual[name]}
    try:
        actions.retrack(researcher(request), clip, own)
    except EarpanelError as error:
        form.add_error(None, str(error))
    return not (own and form.errors)


@require_safe
@study_page()
def clip_sound(request: HttpRequest, study: Study, number: int) -> HttpResponseBase:
    if "contour" in request.GET:
        inspections = Inspection.objects.filter(clip__study=study).exclude(sound="")
        return stored_response(request, get_object_or_404(inspections, clip=number).sound)
    return sound_response(request, get_object_or_404(study.clips.exclude(playable=""), pk=number))


@require_safe
@study_page()
def clip_figure(
    request: HttpRequest, study: Study, number: int, name: str, extension: str
) -> HttpResponseBase:
    clip = get_object_or_404(study.clips, pk=number)
    inspection, measurement = inspecting.inspection_of(clip), measuring.measurement_of(clip)
    if not (inspection and measurement and name in inspection.figures):
        raise Http404("There is no such figure.")
    content = inspection.figures[name].encode()
    if figure_format(extension) != "svg":
        content = inspecting.clip_figure(measurement, name, extension)
    return download([content], f"{clip.name}-{name}", extension)
