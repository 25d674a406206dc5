from django.urls import path

from annotate.listening import api, views

urlpatterns = [
    path("join/<slug:token>/", views.rating_page, name="join"),
    path("sound/<slug:token>/", views.sound, name="sound"),
    path("sound/<slug:token>/image/", views.image, name="score-image"),
    path("test-sound/volume/", views.volume_sound, name="volume-sound"),
    path("test-sound/headphones/", views.headphone_example, name="headphone-example"),
    path("test-sound/headphones/<str:name>/", views.headphone_sound, name="headphone-sound"),
    path("api/v1/join/<slug:token>/", api.JoinView.as_view(), name="api-join"),
    path("api/v1/steps/<slug:name>/", api.StepView.as_view(), name="api-step"),
    path("api/v1/stop/", api.StopView.as_view(), name="api-stop"),
    path("api/v1/rater/", api.WithdrawalView.as_view(), name="api-withdrawal"),
    path("api/v1/trials/", api.TrialsView.as_view(), name="api-trials"),
    path("api/v1/trials/<slug:token>/", api.TrialView.as_view(), name="api-trial"),
]
