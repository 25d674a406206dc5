from django.urls import include, path

from annotate.listening import api, preview_views, views

_PREVIEW = [
    path("", preview_views.page, name="preview"),
    path("sound/<int:clip>/", preview_views.sound, name="preview-sound"),
    path("sound/<int:clip>/image/", preview_views.image, name="preview-image"),
    path("api/<path:request_path>/", preview_views.PreviewApi.as_view(), name="preview-api"),
]

urlpatterns = [
    path("preview/<slug:token>/", include(_PREVIEW)),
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
