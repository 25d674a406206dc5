"""A researcher's own account and tokens and, for the site's owner, everyone's accounts."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.tokens import issue_token
from annotate.teams.models import RESET_LASTS
from annotate.teams.resets import issue_reset
from annotate.workspace.access import researcher
from annotate.workspace.addresses import public_url
from annotate.workspace.pages.asking import shows_and_takes


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, label="What is it for?")


@shows_and_takes
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = researcher(request)
    form = TokenForm(request.POST if request.method == "POST" else None, label_suffix="")
    secret = issue_token(user, form.cleaned_data["name"]) if form.is_valid() else None
    others = User.objects.exclude(pk=user.pk).annotate(studies=Count("memberships"))
    context = {
        "form": TokenForm(label_suffix="") if secret else form,
        "secret": secret,
        "tokens": user.tokens.all(),
        "others": others.order_by("username") if user.is_superuser else [],
    }
    return render(request, "accounts/account.html", context)


@shows_and_takes
def change_password(request: HttpRequest) -> HttpResponse:
    user, posted = researcher(request), request.POST if request.method == "POST" else None
    form = PasswordChangeForm(user, posted, label_suffix="")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and other browsers are signed out.")
        return redirect("account")
    return render(request, "accounts/change_password.html", {"form": form})


@require_POST
def revoke_token(request: HttpRequest, number: int) -> HttpResponse:
    token = get_object_or_404(researcher(request).tokens, pk=number)
    token.delete()
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("account")


def _other_account(request: HttpRequest, number: int) -> User:
    if not researcher(request).is_superuser:
        raise PermissionDenied("Only the site's owner can do this.")
    return get_object_or_404(User, pk=number, is_superuser=False)


@require_POST
def reset_account(request: HttpRequest, number: int) -> HttpResponse:
    return reset_link_page(request, _other_account(request, number))


@require_POST
def lock_account(request: HttpRequest, number: int) -> HttpResponse:
    user = _other_account(request, number)
    user.is_active = "unlock" in request.POST
    user.save(update_fields=["is_active"])
    can = "can sign in again" if user.is_active else "can no longer sign in or use a token"
    messages.success(request, f"{user.username} {can}.")
    return redirect("account")


def reset_link_page(request: HttpRequest, user: User) -> HttpResponse:
    url = public_url(request, issue_reset(user, by=researcher(request)))
    context = {"whose": user.username, "url": url, "days": RESET_LASTS.days}
    response = render(request, "accounts/reset_link.html", context)
    add_never_cache_headers(response)
    return response
