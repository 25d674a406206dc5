from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.accounts.owner import opens_setup, setup_path


@login_not_required
def create_owner(request: HttpRequest, token: str) -> HttpResponse:
    if setup_path() is None:
        return redirect("studies")
    if not opens_setup(request.path):
        raise Http404
    form: UserCreationForm = UserCreationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        owner = form.save(commit=False)
        owner.is_superuser = True
        with transaction.atomic():
            if not opens_setup(request.path):
                raise Http404
            owner.save()
        login(request, owner)
        return redirect("studies")
    return render(request, "accounts/create_owner.html", {"form": form})


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"label_suffix": ""}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"needs_owner": setup_path() is not None}
