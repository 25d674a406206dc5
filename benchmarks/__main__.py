"""Runs the benchmarks that are named, or all of them, one after another."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import REPOSITORY

# A module that can be run is a benchmark, unless it runs in a peer's environment.
SOURCES = {
    path.stem: source
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if '__name__ == "__main__"' in (source := path.read_text(encoding="utf-8"))
    and not path.stem.endswith("_peers")
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(SOURCES))
    parser.add_argument("--data", default="", help="the folder of real data")
    given = parser.parse_args()
    if unknown := [name for name in given.names if name not in SOURCES]:
        parser.error(f"there is no benchmark {unknown[0]}. There are: {', '.join(SOURCES)}")
    if given.data and not Path(given.data).is_dir():
        parser.error(f"there is no folder {given.data}")
    data, failed = [Path(given.data).resolve()] if given.data else [], []
    for name in given.names or SOURCES:
        print(f"\n## {name}", flush=True)
        if not (data or given.names) and "data_folder()" in SOURCES[name]:
            print("\nSkipped, since it needs DATA.")
            continue
        words = [sys.executable, "-m", f"benchmarks.{name}", *data]
        if subprocess.run(words, cwd=REPOSITORY).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
