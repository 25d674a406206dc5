"""Exporting votes through the page, the API and the command, beside Potato's export."""

import hashlib
import tempfile
import time
from pathlib import Path

from benchmarks import potato
from benchmarks.large_study import fill
from benchmarks.measuring import cpu_of, hardware, print_table, run_command
from benchmarks.visitor import Visitor
from tests.served import Site

SIZES = {2_000: 3, 100_000: 1}
"""Clips, and how many times Potato's export is run. The cheapest run counts."""
VOTES_EACH = 10
REPEATS = 3


def download(site: Site, visitor: Visitor, path: str) -> tuple[float, float, float, str]:
    """The server's CPU seconds, the seconds waited, its largest process's MB, and a checksum."""
    processes, checksum, most = site.processes(), hashlib.sha256(), 0
    cpu, start = cpu_of(site.process.pid), time.perf_counter()
    with visitor.open("GET", path) as reply:
        while piece := reply.read(2**20):
            checksum.update(piece)
            most = max(most, *(each.memory_info().rss for each in processes))
    wall = time.perf_counter() - start
    return cpu_of(site.process.pid) - cpu, wall, most / 1e6, checksum.hexdigest()


def measure(folder: Path, clips: int) -> list[list[object]]:
    votes, file = clips * VOTES_EACH, folder / "votes.csv"
    task = potato.write_task(folder / "potato", clips)
    peer = potato.time_export(task, clips, VOTES_EACH, repeats=SIZES[clips])
    with Site(folder / "site", DATABASE_URL="") as site:
        study = fill(site, clips, VOTES_EACH)
        words = *site.program, "study", "export", study.slug, "-o", file
        run = run_command(*words, env=site.environment, repeats=REPEATS)
        content = file.read_bytes()
        assert content.count(b"\n") == votes + 1
        costs = {"Potato": (peer.cpu, peer.wall, peer.peak_mb)}
        costs["Command"] = run.cpu, run.wall, run.peak_mb
        site.start("serve", "--no-workers")
        for way, visitor, path in (
            ("Page", study.in_browser(site), f"/studies/{study.slug}/exports/votes.csv"),
            ("API", study.in_script(site), f"/api/v1/studies/{study.slug}/tables/votes.csv"),
        ):
            *costs[way], checksum = min(download(site, visitor, path) for _ in range(REPEATS))
            assert checksum == hashlib.sha256(content).hexdigest()
    return [[votes, way, *cost, peer.cpu / cost[0]] for way, cost in costs.items()]


def main() -> None:
    rows = []
    for clips in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            rows += measure(Path(folder), clips)
    columns = ["Votes", "Through", "CPU s", "Wall s", "Peak MB", "Times Potato's rate"]
    print_table(f"Export of votes as CSV ({hardware()})", columns, rows)


if __name__ == "__main__":
    main()
