from django.urls import path

from annotate.listening import api, views

urlpatterns = [
    path("join/<slug:token>/", views.rating_page, name="join"),
    path("sound/<slug:token>/", views.sound, name="sound"),
    path("api/v1/join/<slug:token>/", api.JoinView.as_view(), name="api-join"),
    path("api/v1/trials/", api.TrialsView.as_view(), name="api-trials"),
    path("api/v1/trials/<slug:token>/", api.TrialView.as_view(), name="api-trial"),
]
