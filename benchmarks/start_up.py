"""From a command to its first page: the demo, first and later, beside Potato."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import potato
from benchmarks.measuring import EARPANEL, REPOSITORY, cpu_of, hardware, print_table, run_command
from benchmarks.visitor import Visitor
from tests.served import Site

REPEATS = 5


def demo(home: Path) -> tuple[float, float]:
    """Seconds and CPU seconds until the volunteers' page has arrived."""
    with Site(home, DATABASE_URL="") as site:
        start = time.perf_counter()
        site.start("demo")
        Visitor(site.links["Rate as volunteer"]).send("GET", "")
        return time.perf_counter() - start, cpu_of(site.process.pid)


def peer(task: Path) -> tuple[float, float]:
    start = time.perf_counter()
    with potato.serving(task) as (server, _):
        return time.perf_counter() - start, cpu_of(server)


def finish_the_sample(home: Path) -> None:
    with Site(home, DATABASE_URL="") as site:
        site.start("demo")
        while site.rows("SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"):
            time.sleep(1)


def main() -> None:
    # Potato's bytecode was written when it was installed, and a checkout's is on first use.
    compiling = [sys.executable, "-m", "compileall", "-q", "analysis", "annotate"]
    subprocess.run(compiling, cwd=REPOSITORY, check=True)
    potato.python()
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as name:
        home, task = Path(name) / "home", potato.write_task(Path(name) / "potato", 60)
        first = demo(home)
        finish_the_sample(home)
        theirs, ours = zip(*((peer(task), demo(home)) for _ in range(REPEATS)), strict=True)
    helping = run_command(*EARPANEL, "--help", repeats=REPEATS)
    rows = [
        ["Potato", *map(median, zip(*theirs, strict=True))],
        ["`earpanel demo`, later", *map(median, zip(*ours, strict=True))],
        ["`earpanel demo`, the first time", *first],
        ["`earpanel --help`", helping.wall, helping.cpu],
    ]
    print_table(f"Start-up ({hardware()}; load {load:.1f} before)", ["", "Seconds", "CPU s"], rows)


if __name__ == "__main__":
    main()
