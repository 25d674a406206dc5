"""How long a vote takes while the site imports votes, analyses and backs up.

    python -m benchmarks.under_load [VOTES]

Simulated raters answer through a served site, on synthesised clips. With DATABASE_URL set to an
empty database, it runs on PostgreSQL.
"""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.measuring import hardware, print_table
from tests.operations.people import Rater, Researcher, write_study
from tests.served import Site

CLIPS = 100
RATERS = 10
SECONDS_BETWEEN_ANSWERS = 0.5


class Crowd:
    """Twenty votes a second: as many as a hundred people who answer every five seconds."""

    def __init__(self, site: Site, link: str) -> None:
        self.site, self.link, self.acknowledged = site, link, 0

    def during(self, what: str, work: Callable[[], object]) -> list[object]:
        done, start = threading.Event(), time.monotonic()
        with ThreadPoolExecutor(RATERS) as pool:
            raters = [pool.submit(self._rate, number, done) for number in range(RATERS)]
            try:
                work()
            finally:
                done.set()
        seconds = time.monotonic() - start
        waits = np.concatenate([rater.result() for rater in raters]) * 1000
        self.acknowledged += len(waits)
        row = [what, seconds, len(waits), *np.percentile(waits, [50, 95, 100]).tolist()]
        print(*row, file=sys.stderr)
        return row

    def _rate(self, number: int, done: threading.Event) -> list[float]:
        waits, pauses = [], np.random.default_rng(number)
        rater = Rater(self.site.url, self.link).join()
        while not done.wait(pauses.uniform(0, 2 * SECONDS_BETWEEN_ANSWERS)) or not waits:
            if not rater.standing["trials"]:
                rater = Rater(self.site.url, self.link).join()
            start = time.monotonic()
            rater.answer()
            waits.append(time.monotonic() - start)
        return waits


def earlier_votes(count: int) -> str:
    """Into the group that is rating, so that the import and the raters want the same rows."""
    labels = np.random.default_rng(0).choice(["good", "bad"], count)
    return "clip,rater,group,label\n" + "".join(
        f"take-{n % CLIPS:02},simulated-{n // CLIPS},volunteer,{label}\n"
        for n, label in enumerate(labels)
    )


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdecimal() else 1_000_000
    database, votes = os.environ.get("DATABASE_URL", ""), earlier_votes(count)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(Path(scratch) / "home", DATABASE_URL=database) as site,
    ):
        folder, owner = Path(scratch), Researcher(site.start().url).set_up(site)

        def finished(address: str) -> None:
            while (response := owner.get(address)).status_code == 202:
                time.sleep(1)
            assert response.json()["job"]["state"] == "done", response.text

        def settle() -> None:
            while site.rows("SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"):
                time.sleep(1)

        def send(address: str, **files: tuple[str, str | bytes]) -> None:
            finished(f"/api/v1/uploads/{owner.json('POST', address, files=files)['id']}/")

        def analyse() -> None:
            other = write_study(folder / "other", clips=60, title="Other", voted=True)
            finished(owner.send_study(other))
            run = {"experiment": "compare", "groups": ["expert", "panel"], "recipe": {}}
            owner.json("POST", "/api/v1/studies/other/runs/", json=run)
            settle()

        def report() -> None:
            number = owner.json("GET", f"{study}results/")["id"]
            while not site.value(f"SELECT revision FROM results_report WHERE id = {number}"):
                time.sleep(1)

        study_file = write_study(folder / "study", clips=CLIPS, votes_per_clip=100_000, voted=True)
        study, link = owner.open_study(study_file)
        settle()
        crowd = Crowd(site, link)
        works: dict[str, Callable[[], object]] = {
            "Nothing": lambda: time.sleep(15),
            "Intake, descriptors and models of 60 clips": analyse,
            f"Import of {count:,} votes": lambda: send(f"{study}uploads/", votes=("v.csv", votes)),
            "Results of those votes": report,
            "Export of those votes": lambda: owner.get(f"{study}tables/votes.csv").content,
            "Backup": lambda: site.run("backup", folder / "site.zip"),
        }
        rows = [crowd.during(what, work) for what, work in works.items()]
        assert not (failed := site.rows("SELECT error FROM jobs_job WHERE error <> ''")), failed
        stored = site.value("SELECT COUNT(*) FROM listening_trial WHERE answered_at IS NOT NULL")
    columns = ["Meanwhile", "Its seconds", "Votes", "Median ms", "p95 ms", "Slowest ms"]
    print_table(f"A vote, on {'PostgreSQL' if database else 'SQLite'}; {hardware()}", columns, rows)
    print(f"\n{crowd.acknowledged:,} votes were acknowledged, and {stored:,} are stored.")


if __name__ == "__main__":
    main()
