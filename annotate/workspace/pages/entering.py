"""The two links that lead a researcher in from outside: an invitation and a password reset."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from analysis.errors import EarpanelError
from annotate.teams import members, resets
from annotate.teams.models import Invitation, Role
from annotate.workspace.access import researcher
from annotate.workspace.pages.asking import shows_and_takes


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=404)


@login_not_required
@shows_and_takes
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found = (
        Invitation.objects.usable().select_related("study", "sender").filter(token=token).first()
    )
    if found is None:
        return _spent(request)
    posted, signed_in = request.method == "POST", request.user.is_authenticated
    form: UserCreationForm = UserCreationForm(request.POST if posted else None, label_suffix="")
    if posted and (signed_in or form.is_valid()):
        # Of two who race for the link or for a name, the loser gets no account.
        with suppress(EarpanelError, IntegrityError):
            with transaction.atomic():
                user = researcher(request) if signed_in else form.save()
                members.accept(found, user)
            login(request, user)
            return redirect(found.study)
        return redirect(request.path)
    role = {"role": members.a_role(found.role), "rights": members.ROLE_HELP[Role(found.role)]}
    return render(request, "accounts/invitation.html", {"invitation": found, "form": form, **role})


@login_not_required
@shows_and_takes
@never_cache
def reset(request: HttpRequest, token: str) -> HttpResponse:
    if (found := resets.reset_for(token)) is None:
        return _spent(request)
    posted = request.POST if request.method == "POST" else None
    form = SetPasswordForm(found.user, posted, label_suffix="")
    if form.is_valid():
        if not resets.complete_reset(found, form.cleaned_data["new_password1"]):
            return _spent(request)
        login(request, found.user)
        messages.success(request, "Your password is set. Any API tokens that you had are revoked.")
        return redirect("studies")
    return render(request, "accounts/reset.html", {"form": form, "whose": found.user.username})
