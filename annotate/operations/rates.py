"""How often a client may sign in, join and ask the advisor.

A request is checked before it runs and counted afterwards, when its outcome is known, so the
few that are under way when a limit is reached still finish.
"""

import logging
import math
import threading
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Max, Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate.operations.clients import client_of
from annotate.operations.models import Counter
from annotate.operations.refusals import refuse
from annotate.security import View

WINDOW = timedelta(minutes=10)
FAILURES_OF_ONE = 10
# One person's failures stop counting at FAILURES_OF_ONE, so they lock out neither the others at
# their address nor the owner of the name that they tried.
FAILURES_OF_MANY = 200
ADVISOR_ROUTES = ("advisor", "api-advise")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Limit:
    what: str
    allowances: dict[tuple[str, ...], int]
    """How many each of the counters allows in a window."""
    counts: Callable[[HttpResponse], bool]

    def wait(self) -> int:
        """Seconds until the request would be let through."""
        spent = Q()
        for counter, most in self.allowances.items():
            spent |= Q(key=self._key(counter), count__gte=most)
        until = Counter.objects.filter(spent).aggregate(last=Max("until"))["last"]
        return max(0, math.ceil((until - timezone.now()).total_seconds())) if until else 0

    def count(self) -> None:
        keys, now = sorted(map(self._key, self.allowances)), timezone.now()
        with transaction.atomic():
            Counter.objects.filter(until__lte=now).delete()
            new = [Counter(key=key, until=now + WINDOW) for key in keys]
            Counter.objects.bulk_create(new, ignore_conflicts=True)
            for key in keys:  # in one order, or two requests could wait for each other
                Counter.objects.filter(key=key).update(count=F("count") + 1)

    def _key(self, counter: tuple[str, ...]) -> str:
        return salted_hmac(self.what, ascii(counter), algorithm="sha256").hexdigest()


def limit_on(request: HttpRequest, route: str | None, token: str) -> Limit | None:
    if route == "sign-in":
        typed = request.POST.get("username", "")
        client, name = client_of(request), unicodedata.normalize("NFKC", typed).strip().casefold()
        allowances: dict[tuple[str, ...], int] = {
            (client, name): FAILURES_OF_ONE,
            (client,): FAILURES_OF_MANY,
            ("anywhere", name): FAILURES_OF_MANY,
        }
        # A right password is answered with a redirect, and a wrong one with the form again.
        return Limit("wrong passwords", allowances, lambda response: response.status_code == 200)
    if route == "api-join":
        allowances = {(client_of(request), token): settings.MOST_JOINS}
        return Limit("people joining", allowances, lambda response: response.status_code == 200)
    if route in ADVISOR_ROUTES:
        return Limit(
            "recordings for the advisor",
            {(client_of(request),): settings.MOST_ADVICE},
            lambda response: response.status_code in (200, 400),
        )
    return None


class RateLimits:
    """Middleware. It also keeps half of a process's threads free of the advisor, for raters."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response
        self.seats = threading.Semaphore(settings.WEB_THREADS // 2)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            response = self.get_response(request)
        finally:
            if vars(request).get("seated"):
                self.seats.release()
        if (limit := vars(request).get("limit")) and limit.counts(response):
            limit.count()
        return response

    def process_view(
        self, request: HttpRequest, view: View, args: Any, named: dict[str, Any]
    ) -> HttpResponse | None:
        if request.method not in ("POST", "PUT") or request.resolver_match is None:
            return None
        route = request.resolver_match.url_name
        if (limit := limit_on(request, route, named.get("token", ""))) is None:
            return None
        if seconds := limit.wait():
            logger.warning("Turned a request down: too many %s", limit.what)
            minutes = math.ceil(seconds / 60)
            reason = f"There have been too many {limit.what}. Try again in {minutes} min."
            return refuse(request, HTTPStatus.TOO_MANY_REQUESTS, reason, retry_after=seconds)
        if route in ADVISOR_ROUTES:
            if not self.seats.acquire(blocking=False):
                reason = "The advisor is busy with other recordings. Try again in a moment."
                return refuse(request, HTTPStatus.TOO_MANY_REQUESTS, reason, retry_after=5)
            vars(request)["seated"] = True
        vars(request)["limit"] = limit
        return None
