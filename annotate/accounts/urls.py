from django.contrib.auth.views import LogoutView
from django.urls import path

from annotate.accounts import views

urlpatterns = [
    path("setup/<slug:token>/", views.create_owner, name="setup"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
