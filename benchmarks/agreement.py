"""The agreement report beside Potato's, and the time and memory of a million votes."""

import json
import tempfile
from pathlib import Path

from analysis.votes.agreement import agreement
from analysis.votes.reading import read_votes
from analysis.votes.selection import select_votes
from benchmarks.measuring import (
    EARPANEL,
    hardware,
    peer_python,
    print_table,
    run_command,
    time_call,
)
from benchmarks.simulated_votes import simulated_votes

# What `python -m potato.export -f reliability` runs, given the votes already in memory.
_POTATO = """
import csv, json, sys, time
from potato.export.base import ExportContext
from potato.export.reliability_exporter import ReliabilityExporter
import potato.server_utils.iaa.alpha

votes = [
    {"instance_id": v["clip"], "user_id": v["rater"], "labels": {"q": {v["label"]: v["label"]}}}
    for v in csv.DictReader(open(sys.argv[1]))
]
context = ExportContext({}, votes, {}, [{"name": "q", "annotation_type": "radio"}], sys.argv[2])
start = time.process_time()
ReliabilityExporter().export(context, sys.argv[2])
row = next(csv.DictReader(open(sys.argv[2] + "/reliability.csv")))
print(json.dumps([time.process_time() - start, row["alpha"], row["ci95_low"], row["ci95_high"]]))
"""


def against_potato(folder: Path) -> None:
    path = folder / "study.csv"
    simulated_votes(176, 9, kind="choice").to_csv(path, index=False)
    peer = run_command(
        peer_python("potato", "potato-annotation==2.12.1"), "-c", _POTATO, path, folder
    )
    seconds, *alpha = json.loads(peer.stdout.splitlines()[-1])
    call, report = time_call(lambda: agreement(select_votes(read_votes(path))).summary())
    command = run_command(*EARPANEL, "agreement", path, "--json", repeats=5)
    ours = report["coefficients"]["krippendorff_alpha"]
    print_table(
        "1,584 simulated votes: CPU seconds",
        ["", "Earpanel", "Potato", "Times faster"],
        [
            ["The report", call, seconds, seconds / call],
            ["The whole process", command.cpu, peer.cpu, peer.cpu / command.cpu],
            [
                "Alpha (95% interval)",
                "{value:.3f} ({low:.3f} to {high:.3f})".format(**ours),
                "{} ({} to {})".format(*alpha),
                "",
            ],
        ],
    )


def at_scale(folder: Path) -> None:
    commands = [
        ["agreement", "--json"],
        ["consensus", "--method", "weighted"],
        ["contingency", "--rows", "expert", "--columns", "volunteer"],
        ["raters"],
        ["panel"],
    ]
    rows = []
    for kind in ("scale", "slider"):
        paths = [folder / f"{kind}-{clips}.csv" for clips in (10_000, 100_000)]
        for path, clips in zip(paths, (10_000, 100_000), strict=True):
            simulated_votes(clips, 5000, 10, kind=kind, experts=1000).to_csv(path, index=False)
        for name, *options in commands:
            small, large = (run_command(*EARPANEL, name, path, *options) for path in paths)
            rows.append([kind, name, small.cpu, large.cpu, large.peak_mb])
    columns = ["Votes", "Command", "CPU s, 100,000", "CPU s, 1,000,000", "Peak MB, 1,000,000"]
    print_table("Simulated votes of 5,000 raters, ten a clip, read from CSV", columns, rows)


if __name__ == "__main__":
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        against_potato(Path(scratch))
        at_scale(Path(scratch))
