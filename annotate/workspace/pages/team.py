"""The Team tab: members, invitations and the log."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import EarpanelError
from annotate.studies.models import Study
from annotate.teams import members
from annotate.teams.models import Role
from annotate.workspace.access import member_to_remove, researcher, role_in, study_page
from annotate.workspace.addresses import public_url
from annotate.workspace.pages.account import reset_link_page
from annotate.workspace.pages.asking import ask_first, shows_and_takes

ENTRIES_A_PAGE = 50


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda text: Role(int(text)))
    note = forms.CharField(max_length=100, required=False)


def _posted(request: HttpRequest) -> RoleForm:
    if not (form := RoleForm(request.POST)).is_valid():
        raise EarpanelError("Choose a role, and keep the name to 100 letters.")
    return form


@require_safe
@study_page()
def team(request: HttpRequest, study: Study) -> HttpResponse:
    invitations = study.invitations.usable() if role_in(study) == Role.OWNER else []
    context = {
        "study": study,
        "members": study.members.select_related("user"),
        "roles": members.ROLE_HELP.items(),
        "invitations": [(i, public_url(request, i.get_absolute_url())) for i in invitations],
        "page": Paginator(study.log.all(), ENTRIES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "workspace/team.html", context)


@require_POST
@study_page(Role.OWNER)
def invite(request: HttpRequest, study: Study) -> HttpResponse:
    members.invite(study, **_posted(request).cleaned_data, by=researcher(request))
    messages.success(request, "The invitation is ready below. Send its link to your colleague.")
    return redirect("team", study.slug)


@require_POST
@study_page(Role.OWNER)
def withdraw_invitation(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    invitation = get_object_or_404(study.invitations, pk=number)
    members.withdraw_invitation(invitation, by=researcher(request))
    messages.success(request, "The invitation no longer works.")
    return redirect("team", study.slug)


@require_POST
@study_page(Role.OWNER)
def change_role(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    member, role = (
        get_object_or_404(study.members, pk=number),
        _posted(request).cleaned_data["role"],
    )
    members.change_role(member, role, by=researcher(request))
    messages.success(request, f"{member.user.username} is {members.a_role(role)}.")
    return redirect("team", study.slug)


@shows_and_takes
@study_page(writing=Role.VIEWER)
def remove_member(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    user = researcher(request)
    member = member_to_remove(user, study, number)
    leaving = member.user == user
    if request.method != "POST":
        return ask_first(
            request,
            study,
            question="Leave the team?" if leaving else f"Remove {member.user.username}?",
            effect="It takes a new invitation to come back. The log keeps what was done.",
            button="Leave" if leaving else "Remove from the team",
            back="team",
        )
    members.remove(member, by=user)
    return redirect("studies") if leaving else redirect("team", study.slug)


@require_POST
@study_page(Role.OWNER)
def reset_member(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    return reset_link_page(request, get_object_or_404(study.members, pk=number).user)
