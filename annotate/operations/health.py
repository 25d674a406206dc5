"""The address that a monitor or a load balancer asks."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.core.files.storage import default_storage
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate import disk
from annotate.jobs.models import Job
from annotate.jobs.queue import stalled_queues

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """503 if raters cannot be served. They can be with no worker, or with little room left."""
    vital = {
        "database": _works("database", Job.objects.exists),
        "storage": _works("storage", lambda: default_storage.listdir("")),
    }
    checks = vital | {
        "disk": disk.has_room(),
        "workers": vital["database"] and not stalled_queues(),
    }
    serving = all(vital.values())
    status = "ok" if all(checks.values()) else "degraded" if serving else "down"
    code = HTTPStatus.OK if serving else HTTPStatus.SERVICE_UNAVAILABLE
    return JsonResponse({"status": status, **checks}, status=code)


def _works(name: str, attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except Exception as error:
        logger.error("The %s is not answering: %s", name, error)
        return False
    return True
