"""Accuracy, calibration and CPU time of the consensus methods, beside crowd-kit's Dawid-Skene."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.votes.consensus import consensus
from analysis.votes.majority import leaders
from analysis.votes.selection import select_votes
from benchmarks.measuring import (
    data_folder,
    hardware,
    peer_python,
    print_table,
    run_command,
    time_call,
)

METHODS = ("majority", "dawid-skene", "weighted")

_CROWD_KIT = """
import json, sys, time
import pandas as pd
from crowdkit.aggregation import DawidSkene

for path in sys.argv[1:]:
    votes = pd.read_csv(path, dtype=str).rename(columns={"clip": "task", "rater": "worker"})
    start = time.process_time()
    probabilities = DawidSkene().fit_predict_proba(votes)
    print(json.dumps([time.process_time() - start, probabilities.to_dict()]))
"""


def scores(probabilities: pd.DataFrame, truth: pd.Series) -> tuple[float, float]:
    """Accuracy, in which a k-way tie that holds the truth earns 1/k, and the calibration error:
    the mean gap between stated probability and accuracy, over ten bins. Both in per cent."""
    support = probabilities.loc[truth.index].to_numpy()
    leading, stated = leaders(support), support.max(axis=1)
    right = leading[np.arange(len(truth)), probabilities.columns.get_indexer(truth)]
    credit = right / leading.sum(axis=1)
    gaps = np.bincount((stated * 10).astype(int).clip(max=9), credit - stated)
    return 100 * credit.mean(), 100 * np.abs(gaps).sum() / len(truth)


def read_set(folder: Path) -> tuple[pd.DataFrame, pd.Series]:
    votes, truth = (pd.read_csv(folder / f"{name}.csv", dtype=str) for name in ("votes", "truth"))
    return votes, truth.set_index("clip")["label"]


def probabilities(votes: pd.DataFrame, method: str) -> pd.DataFrame:
    return consensus(select_votes(votes, level="nominal"), method=method).probabilities


def against_crowd_kit(folders: list[Path]) -> None:
    python = peer_python("crowd-kit", "crowd-kit==1.4.2")
    peer = run_command(python, "-c", _CROWD_KIT, *(folder / "votes.csv" for folder in folders))
    results = []
    for folder, line in zip(folders, peer.stdout.splitlines(), strict=True):
        (votes, truth), (seconds, theirs) = read_set(folder), json.loads(line)
        own = [time_call(lambda v=votes, m=method: probabilities(v, m)) for method in METHODS]
        found = [*own, (seconds, pd.DataFrame(theirs))]
        results.append([(*scores(table, truth), cpu) for cpu, table in found])
    accuracy, error, cpu = np.array(results).transpose(2, 0, 1)
    print_table(
        "Accuracy in per cent",
        ["Set", *METHODS, "crowd-kit"],
        [
            *([f.name, *row] for f, row in zip(folders, accuracy, strict=True)),
            ["Mean", *accuracy.mean(axis=0)],
            ["Least lead over majority", *(accuracy - accuracy[:, :1]).min(axis=0)],
            ["Mean calibration error", *error.mean(axis=0)],
            ["CPU seconds, all sets", *cpu.sum(axis=0)],
            ["Times faster than crowd-kit", *(cpu[:, -1].sum() / cpu.sum(axis=0))],
        ],
    )


def on_small_studies(folders: list[Path], draws: int = 4) -> None:
    random, rows = np.random.default_rng(2027), []
    sets = [read_set(folder) for folder in folders]
    for clips, per_clip in ((100, 9), (200, 3), (1000, 3), (1000, 5)):
        leads = []
        for votes, truth in sets * draws:
            known = truth.sample(min(clips, len(truth)), random_state=random)
            drawn = votes[votes["clip"].isin(known.index)].sample(frac=1, random_state=random)
            drawn = drawn.groupby("clip").head(per_clip)
            ours, plain = (scores(probabilities(drawn, m), known)[0] for m in METHODS[::-2])
            leads.append(ours - plain)
        behind = f"{sum(lead <= -3 for lead in leads)} of {len(leads)}"
        rows.append([clips, per_clip, np.mean(leads), min(leads), behind])
    columns = ["Clips, at most", "Votes a clip, at most", "Mean lead", "Least", "3 points behind"]
    print_table("Random parts of the sets: the lead of weighted over majority", columns, rows)


if __name__ == "__main__":
    print(hardware())
    gold = sorted(path.parent for path in (data_folder() / "gold").glob("*/truth.csv"))
    against_crowd_kit(gold)
    on_small_studies(gold)
