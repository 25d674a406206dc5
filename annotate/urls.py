from django.urls import include, path

urlpatterns = [
    path("", include("annotate.listening.urls")),
    path("", include("annotate.accounts.urls")),
    path("", include("annotate.workspace.urls")),
]
