"""What every benchmark needs: a peer's environment, CPU time and memory, and a printed table."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

REPOSITORY = Path(__file__).resolve().parent.parent
EARPANEL = (sys.executable, str(REPOSITORY / "manage.py"))

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_WATCHER = """
import json, os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
cost = usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss
with open(sys.argv[1], "w") as report:
    json.dump(cost, report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Run:
    cpu: float
    """Seconds, user and system, of the process and the children that it waited for."""
    wall: float
    peak_mb: float
    stdout: str


def data_folder() -> Path:
    """The folder of real data: the first argument, or else EARPANEL_TEST_DATA."""
    given = sys.argv[1] if sys.argv[1:] else os.environ.get("EARPANEL_TEST_DATA")
    if not given or not Path(given).is_dir():
        sys.exit("Name the folder of real data: python -m benchmarks.NAME DATA")
    return Path(given)


def peer_python(name: str, *requirements: str) -> Path:
    """The Python of benchmarks/.peers/NAME, which is made and filled on first use.

    The requirements are arguments of `uv pip install`, so "--no-deps" may be among them.
    """
    folder = REPOSITORY / "benchmarks" / ".peers" / name
    python, installed = folder / "bin" / "python", folder / "requirements.json"
    if not installed.exists() or json.loads(installed.read_text()) != list(requirements):
        venv.create(folder, clear=True, symlinks=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
        subprocess.run([sys.executable, "-m", *map(str, install), *requirements], check=True)
        installed.write_text(json.dumps(requirements))
    return python


def time_call(call: Callable[[], Any], *, repeats: int = 3) -> tuple[float, Any]:
    """The least CPU seconds of several calls, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = call()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def run_command(
    *words: object,
    repeats: int = 1,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Runs a command, with numerical libraries on one thread; the cheapest of several runs."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile() as report:
            done = subprocess.run(
                [sys.executable, "-S", "-c", _WATCHER, report.name, *map(str, words)],
                capture_output=True,
                text=True,
                cwd=cwd,
                env={**os.environ, **_ONE_THREAD, **(env or {})},
            )
            if done.returncode:
                sys.exit(f"{' '.join(map(str, words))[:300]} failed:\n{done.stderr[-3000:]}")
            cpu, wall, peak = json.load(report)
        runs.append(Run(cpu, wall, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout))
    return min(runs, key=lambda run: run.cpu)


def cpu_of(process: int) -> float:
    """The seconds that a running server has used so far, with all its children."""
    main = psutil.Process(process)
    return sum(sum(each.cpu_times()[:4]) for each in (main, *main.children(recursive=True)))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, for docs/benchmarks. A float keeps three significant digits."""

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:#.3g}"
        return f"{cell:,}" if isinstance(cell, int) else str(cell)

    print(f"\n{title}\n")
    for row in (columns, ["---"] * len(columns), *rows):
        print(f"| {' | '.join(map(text, row))} |", flush=True)


def hardware() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
