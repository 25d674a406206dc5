"""The researcher's building and overview pages, on a small study and on a large one."""

import json
import tempfile
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.large_study import fill
from benchmarks.measuring import hardware, print_table, time_call
from tests.served import Site

SIZES = (200, 10_000)
VOTES_A_CLIP = 10
DAYS = 14
PAGES = {
    "List of studies": "/",
    "Overview": "{}",
    "Design: gold clips": "{}design/checks/",
    "Files": "{}files/",
    "Links": "{}links/",
    "Check before opening": "{}check/",
    "API: progress": "/api/v1{}progress/",
    "API: 100 clips": "/api/v1{}clips/",
}


def measure(slug: str, token: str, session: str) -> None:
    """Runs inside the site, and prints each request's queries and CPU milliseconds."""
    from django.conf import settings
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.utils import timezone

    from annotate.listening.models import Rater
    from annotate.results.reports import current_report
    from annotate.results.viewpoint import Viewpoint
    from annotate.studies.models import Study

    raters, start = list(Rater.objects.all()), timezone.now() - timedelta(days=DAYS)
    for number, rater in enumerate(raters):
        at = start + timedelta(days=DAYS * number / len(raters))
        Rater.objects.filter(pk=rater.pk).update(consented_at=at, active_at=at, step="rating")
        rater.trials.update(answered_at=at)
    current_report(Study.objects.get(slug=slug).asked[0], Viewpoint())
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    client.cookies[settings.SESSION_COOKIE_NAME] = session
    study = f"/studies/{slug}/"
    requests = {title: partial(client.get, path.format(study)) for title, path in PAGES.items()}
    requests["Saving an edit"] = partial(
        client.patch, f"/api/v1{study}definition/", {"thanks": "Bye"}, "application/json"
    )
    found: dict[str, Any] = {}
    for title, request in requests.items():
        seconds, response = time_call(request, repeats=4)
        assert response.status_code == 200, (title, response.status_code)
        with CaptureQueriesContext(connection) as queries:
            request()
        found[title] = [len(queries), round(1000 * seconds)]
    print(json.dumps(found))


def main() -> None:
    columns = []
    for clips in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            site = Site(Path(folder) / "home")
            made = fill(site, clips, VOTES_A_CLIP)
            given = made.slug, made.token, made.session
            code = f"from benchmarks.workspace import measure; measure{given}"
            printed = site.run("django", "shell", "--no-imports", "-c", code).stdout
            columns.append(json.loads(printed))
    print_table(
        f"Queries and CPU milliseconds, at {VOTES_A_CLIP} votes a clip ({hardware()})",
        ["Request", *(f"{what}, {n:,} clips" for n in SIZES for what in ("Queries", "ms"))],
        ([title, *(cell for each in columns for cell in each[title])] for title in columns[0]),
    )


if __name__ == "__main__":
    main()
