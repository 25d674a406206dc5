"""The Links tab: what raters are sent."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.votes.wording import counted
from annotate.studies.models import Group, Study
from annotate.teams.models import Role
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import links as actions
from annotate.workspace.addresses import only_on_this_computer
from annotate.workspace.pages.asking import ask_first, shows_and_takes


@require_safe
@study_page(Role.EDITOR)
def links(request: HttpRequest, study: Study) -> HttpResponse:
    groups = {group.pk: (group, []) for group in study.groups.exclude(access=Group.Access.NONE)}  # type: ignore[var-annotated]
    for link in actions.links_of(study).order_by("revoked", "pk"):
        groups[link.group_id][1].append((link, actions.url_of(link, request)))
    context = {"study": study, "groups": groups.values(), "local": only_on_this_computer(request)}
    return render(request, "workspace/links.html", context)


@require_POST
@study_page()
def add_links(request: HttpRequest, study: Study) -> HttpResponse:
    group = get_object_or_404(study.groups, name=request.POST.get("group", "").replace("\0", ""))
    lines = request.POST.get("invitees", "").replace("\0", "").splitlines()
    added = actions.add(group, [line for line in lines if line.strip()], by=researcher(request))
    messages.success(request, f"Added {counted(len(added), 'link')}.")
    return redirect("links", study.slug)


@shows_and_takes
@study_page(Role.EDITOR)
def revoke_link(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    link = get_object_or_404(actions.links_of(study), pk=number)
    if request.method != "POST":
        who = "Its rater" if link.personal else "Everyone who came by it"
        return ask_first(
            request,
            study,
            question=f"Revoke {actions.named(link)}?",
            effect=f"The link stops working. {who} can rate no more, and their votes stay.",
            button="Revoke the link",
            back="links",
        )
    actions.revoke(link, by=researcher(request))
    messages.success(request, "The link is revoked.")
    return redirect("links", study.slug)


@shows_and_takes
@study_page(Role.EDITOR)
def replace_link(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    link = get_object_or_404(actions.links_of(study), pk=number)
    if request.method != "POST":
        effect = (
            "With the new one, the same rater goes on where they were."
            if link.personal
            else "Raters who are in the middle of rating can finish."
        )
        return ask_first(
            request,
            study,
            question=f"Give {actions.named(link)} a new address?",
            effect=f"The old address no longer lets anyone in. {effect}",
            button="Make a new address",
            back="links",
        )
    actions.replace(link, by=researcher(request))
    messages.success(request, "The link has a new address.")
    return redirect("links", study.slug)


@require_safe
@study_page(Role.EDITOR)
def qr_code(request: HttpRequest, study: Study, number: int, extension: str) -> HttpResponseBase:
    link = get_object_or_404(actions.links_of(study), pk=number)
    if extension not in ("svg", "png"):
        raise Http404("A QR code is SVG or PNG.")
    return actions.qr_download(link, request, extension)
