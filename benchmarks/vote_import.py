"""Importing votes with `study create`: the cost of each should not grow with their number."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import Run, hardware, print_table, run_command
from tests.operations.people import write_study
from tests.served import Site

CLIPS = 200
SIZES = (100_000, 1_000_000)


def create(folder: Path, study_file: Path, votes: int) -> Run:
    """Rows are in random order, which is the hardest for the database's indexes."""
    random = np.random.default_rng(0)
    rater, clip = np.divmod(random.permutation(votes), CLIPS)
    table = {"clip": [f"take-{n:02}" for n in clip], "rater": [f"simulated-{n}" for n in rater]}
    labels = {"group": "volunteer", "label": random.choice(["good", "bad"], votes)}
    pd.DataFrame(table | labels).to_csv(study_file.with_name("votes.csv"), index=False)
    site = Site(folder / f"site-{votes}", DATABASE_URL="")
    run = run_command(*site.program, "study", "create", study_file, env=site.environment)
    assert site.value("SELECT COUNT(*) FROM listening_vote") == votes
    return run


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        study_file = write_study(Path(name) / "study", clips=CLIPS, voted=True)
        runs = {votes: create(Path(name), study_file, votes) for votes in (1, *SIZES)}
    base = runs.pop(1)
    rows = []
    for votes, run in runs.items():
        cpu = run.cpu - base.cpu
        rows.append([votes, cpu, run.wall - base.wall, 1e6 * cpu / votes, run.peak_mb])
    title = f"Import of votes, beyond creating a study of {CLIPS} clips ({hardware()})"
    print_table(title, ["Votes", "CPU s", "Wall s", "CPU µs a vote", "Peak MB"], rows)


if __name__ == "__main__":
    main()
