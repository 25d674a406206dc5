"""The Files tab: dropping files in, and what became of each."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Exists, OuterRef, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import EarpanelError
from analysis.votes.wording import counted
from annotate.archive.uploads import ROLES
from annotate.jobs.models import Job
from annotate.listening.models import Slot, Vote
from annotate.studies.intake import intake_counts
from annotate.studies.models import Study
from annotate.teams.models import Role
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import files as actions
from annotate.workspace.pages.asking import ask_first, shows_and_takes
from annotate.workspace.pages.live import render_live

CLIPS_A_PAGE = 25
UPLOADS_SHOWN = 5


class Batch(forms.Form):
    upload = forms.IntegerField(required=False)
    more = forms.BooleanField(required=False)


@require_safe
@study_page(Role.EDITOR)
def files(request: HttpRequest, study: Study) -> HttpResponse:
    sent = study.uploads.exclude(job=None).select_related("job").order_by("-pk")
    uploads = [(upload, actions.contents(upload)) for upload in sent[:UPLOADS_SHOWN]]
    counts = intake_counts(study)
    failed_first = Case(When(intake__state=Job.State.FAILED, then=0), default=1)
    clips = study.clips.select_related("intake").defer("metadata").order_by(failed_first, "name")
    if search := request.GET.get("search", "").replace("\0", "").strip():
        clips = clips.filter(name__icontains=search)
    page = Paginator(clips.values_list("pk", flat=True), CLIPS_A_PAGE).get_page(
        request.GET.get("page")
    )
    heard = Exists(Slot.objects.filter(clip=OuterRef("pk"))) | Exists(
        Vote.objects.filter(clip=OuterRef("pk"))
    )
    busy = counts["waiting"] or any(each.job and each.job.unfinished for each, _ in uploads)
    context = {
        "study": study,
        "uploads": uploads,
        "counts": counts,
        "busy": busy,
        "search": search,
        "page": page,
        "clips": clips.filter(pk__in=list(page)).annotate(heard=heard),
    }
    templates = "workspace/files.html", "workspace/files_live.html"
    return render_live(request, *templates, context, seconds=1 if busy else 0)


@require_POST
@study_page()
def upload_files(request: HttpRequest, study: Study) -> HttpResponse:
    return _receive(request, study)


@require_POST
def upload_study(request: HttpRequest) -> HttpResponse:
    return _receive(request, None)


def _receive(request: HttpRequest, study: Study | None) -> HttpResponse:
    """One batch from the page's script."""
    if not (batch := Batch(request.POST)).is_valid():
        return JsonResponse({"detail": "The upload's number is not valid."}, status=400)
    try:
        upload = actions.receive(
            study,
            {role: request.FILES.getlist(role) for role in ROLES},
            paths=request.POST.getlist("paths"),
            **batch.cleaned_data,
            by=researcher(request),
        )
    except EarpanelError as refusal:
        return JsonResponse({"detail": str(refusal)}, status=400)
    onward = None if study else reverse("arriving-study", args=[upload.pk])
    return JsonResponse({"upload": upload.pk, "onward": onward})


@shows_and_takes
@study_page(Role.EDITOR)
def remove_clips(request: HttpRequest, study: Study, number: int | None = None) -> HttpResponse:
    """One clip, or all those that cannot be used."""
    if number is None:
        clips = actions.unusable_clips(study)
        what = f"the {counted(len(clips), 'clip')} that cannot be used"
    else:
        clips = [get_object_or_404(study.clips, pk=number)]
        what = f"“{clips[0].name}”"
    if request.method != "POST":
        effect = "The site's copy of the recording is erased. A clip that a rater has had stays."
        return ask_first(
            request, study, question=f"Remove {what}?", effect=effect, button="Remove", back="files"
        )
    actions.remove_clips(study, clips, by=researcher(request))
    messages.success(request, f"Removed {what}.")
    return redirect("files", study.slug)
