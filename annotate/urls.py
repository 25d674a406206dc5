from django.urls import include, path

from annotate.operations import refusals
from annotate.operations.health import health

handler400 = refusals.bad_request
handler404 = refusals.not_found
handler500 = refusals.server_error

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("annotate.listening.urls")),
    path("", include("annotate.accounts.urls")),
    path("", include("annotate.workspace.urls")),
]
