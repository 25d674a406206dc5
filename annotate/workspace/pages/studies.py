"""The list of studies, and beginning, copying and deleting one."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from analysis.errors import EarpanelError
from annotate.archive.models import Upload
from annotate.listening.models import Rater
from annotate.studies.definition import LANGUAGES, Definition
from annotate.studies.models import NAME_LENGTH, Clip, Study
from annotate.studies.ready_made import READY_MADE
from annotate.teams.members import studies_of
from annotate.teams.models import Role
from annotate.workspace.access import researcher, role_in, study_page
from annotate.workspace.actions import studies as actions
from annotate.workspace.pages.asking import shows_and_takes
from annotate.workspace.pages.live import render_live

_OWN = "own"


class StartForm(forms.Form):
    start = forms.ChoiceField(
        label="What will raters be asked?",
        choices=[*READY_MADE.items(), (_OWN, "A question of my own, or a comparison of clips")],
        initial=next(iter(READY_MADE)),
        widget=forms.RadioSelect,
    )
    title = forms.CharField(
        max_length=NAME_LENGTH,
        required=False,
        help_text="Raters see it. Leave it empty for a ready-made one.",
    )
    language = forms.ChoiceField(
        choices=list(LANGUAGES.items()), help_text=str(Definition().fields["language"].help_text)
    )

    def definition(self) -> dict[str, object]:
        given = dict(self.cleaned_data)
        start = given.pop("start")
        definition = {"ready_made": start, **{key: text for key, text in given.items() if text}}
        if start != _OWN:
            return definition
        question = {"name": "answer", "prompt": "Is it good?", "options": ["yes", "no"]}
        own = {"ready_made": "opinion", "instructions": "", "questions": [question]}
        return {"title": "A listening study"} | definition | own


class CopyForm(forms.Form):
    title = forms.CharField(max_length=NAME_LENGTH, label="Title of the copy")
    clips = forms.BooleanField(
        required=False, initial=True, label="Copy the clips, scores and clip table too"
    )


@require_safe
def study_list(request: HttpRequest) -> HttpResponse:
    studies = studies_of(researcher(request)).only("slug", "title", "state", "simulated")
    ids = studies.values("pk")
    clips = dict(Clip.objects.filter(study__in=ids).values_list("study").annotate(Count("pk")))
    raters = Rater.objects.filter(group__study__in=ids).values_list("group__study")
    joined = dict(raters.annotate(Count("pk")))
    rows = [
        (study, role_in(study).label, clips.get(study.pk, 0), joined.get(study.pk, 0))
        for study in studies.order_by("-pk")
    ]
    return render(request, "workspace/studies.html", {"rows": rows})


@shows_and_takes
def new_study(request: HttpRequest) -> HttpResponse:
    user = researcher(request)
    form = StartForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        study = actions.create(form.definition(), by=user)
        return redirect("design" if form.cleaned_data["start"] == _OWN else "study", study.slug)
    copyable = studies_of(user).filter(role__gte=Role.EDITOR).order_by("-pk")  # type: ignore[misc]
    context = {"form": form, "copyable": copyable.values("slug", "title")}
    return render(request, "workspace/new_study.html", context)


@require_safe
def arriving_study(request: HttpRequest, number: int) -> HttpResponse:
    """Shows how the upload of a study file is getting on, and then leads to its study."""
    uploads = Upload.objects.filter(sender=researcher(request)).select_related("job", "study")
    upload = get_object_or_404(uploads.defer("files"), pk=number)
    if upload.study and upload.study.slug:
        onward = redirect("files", upload.study.slug)
        if "HX-Request" in request.headers:
            return HttpResponse(headers={"HX-Redirect": onward["Location"]})
        return onward
    seconds = 1 if upload.job and upload.job.unfinished else 0
    page, part = "workspace/arriving.html", "workspace/arriving_live.html"
    return render_live(request, page, part, {"job": upload.job}, seconds=seconds)


@shows_and_takes
@study_page(Role.EDITOR)
def copy_study(request: HttpRequest, study: Study) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = CopyForm(posted, initial={"title": study.title}, label_suffix="")
    if form.is_valid():
        copy = actions.copy(study, **form.cleaned_data, by=researcher(request))
        messages.success(request, "This is the copy. It has links of its own, and no votes.")
        return redirect(copy)
    return render(request, "workspace/copy_study.html", {"study": study, "form": form})


@shows_and_takes
@study_page(Role.OWNER)
def delete_study(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        try:
            actions.delete(study, confirmation=request.POST.get("confirmation", ""))
        except EarpanelError:
            pass  # the page asks again
        else:
            messages.success(request, f"“{study.title}” is deleted.")
            return redirect("studies")
    context = {"study": study, "losses": actions.what_would_go(study)}
    status = 400 if request.method == "POST" else 200
    return render(request, "workspace/delete_study.html", context, status=status)
