"""The pages and jobs that show results, through a served site, on a small and a large study."""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.large_study import Filled, fill
from benchmarks.measuring import cpu_of, hardware, print_table, run_command
from tests.served import Site

SIZES = (176, 10_000)
VOTES_EACH = 10
REPEATS = 5
# Under the study's address, the page and the API's route.
PAGES = {
    "Results": ("results/", "results/"),
    "Clips": ("clips/?sort=disagreement", "clips/?sort=disagreement"),
    "One clip": ("clips/{clip}/", "clips/{clip}/"),
    "Raters": ("raters/", "raters/"),
    "Models": ("runs/", "runs/"),
    "One run": ("runs/{run}/", "runs/{run}/"),
    "Exports": ("exports/", "exports/"),
}


def fastest_ms(request: Callable[[], object]) -> float:
    waits = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        request()
        waits.append(time.perf_counter() - start)
    return 1000 * min(waits)


def time_jobs(site: Site, study: Filled) -> dict[str, tuple[float, float]]:
    """Seconds and CPU seconds from the API's request to the end of its job."""
    script, api = study.in_script(site), f"/api/v1/studies/{study.slug}/"

    def job(kind: str, method: str, path: str, body: Any = None) -> tuple[float, float]:
        cpu, start = cpu_of(site.process.pid), time.perf_counter()
        script.send(method, api + path, body)
        latest = f"SELECT state FROM jobs_job WHERE kind = '{kind}' ORDER BY id DESC"
        while (state := site.value(latest)) in ("queued", "running"):
            time.sleep(0.05)
        assert state == "done", site.log
        return time.perf_counter() - start, cpu_of(site.process.pid) - cpu

    # A view other than the usual one starts no comparison. The first loads the libraries.
    job("report", "GET", "results/?method=weighted")
    clip = site.value("SELECT MIN(id) FROM studies_clip")
    job("inspect", "GET", f"clips/{clip + 1}/")
    jobs = {
        "Results, worked out anew": job("report", "GET", "results/?method=majority"),
        "A clip's page, the first time": job("inspect", "GET", f"clips/{clip}/"),
        "Comparison of models": job(
            "train", "POST", "runs/", {"experiment": "compare", "recipe": {}}
        ),
    }
    job("report", "GET", "results/")
    jobs["Report, through the API"] = job("export", "POST", "exports/", {"kind": "html"})
    jobs["Zip, through the API"] = job("export", "POST", "exports/", {"kind": "zip"})
    for title, command, file in ("Report", "report", "r.html"), ("Zip", "export", "all.zip"):
        words = *site.program, "study", command, study.slug, "-o", site.home.with_name(file)
        run = run_command(*words, env=site.environment)
        jobs[f"{title}, by command"] = run.wall, run.cpu
    return jobs


def time_pages(site: Site, study: Filled) -> dict[str, tuple[float, ...]]:
    clip = site.value("SELECT MIN(id) FROM studies_clip")
    ids = {"clip": clip, "run": site.value("SELECT MIN(id) FROM results_run")}
    ways = (study.in_browser(site), "/studies"), (study.in_script(site), "/api/v1/studies")
    return {
        title: tuple(
            fastest_ms(partial(visitor.send, "GET", f"{root}/{study.slug}/{path.format(**ids)}"))
            for (visitor, root), path in zip(ways, paths, strict=True)
        )
        for title, paths in PAGES.items()
    }


def main() -> None:
    jobs, pages, load = [], [], os.getloadavg()[0]
    for clips in SIZES:
        with (
            tempfile.TemporaryDirectory() as folder,
            Site(Path(folder) / "site", DATABASE_URL="") as site,
        ):
            study = fill(site, clips, VOTES_EACH, described=True)
            jobs.append(time_jobs(site.start(), study))
            pages.append(time_pages(site, study))
    for title, found, units in (
        ("Pages", pages, ("page ms", "API ms")),
        ("Jobs", jobs, ("s", "CPU s")),
    ):
        print_table(
            f"{title} ({hardware()}; load {load:.1f} before)",
            ["", *(f"{clips:,} clips: {unit}" for clips in SIZES for unit in units)],
            ([name, *(cell for each in found for cell in each[name])] for name in found[0]),
        )


if __name__ == "__main__":
    main()
