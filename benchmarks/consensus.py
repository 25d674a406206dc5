"""Accuracy, calibration and CPU time of the consensus methods, beside crowd-kit's Dawid-Skene."""

import json
from functools import partial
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
from benchmarks.simulated_votes import simulated_crowd

METHODS = ("majority", "dawid-skene", "weighted")

_ZIPF = [1 / rank for rank in range(1, 21)]
CROWDS = {
    "Few clips": partial(simulated_crowd, 20, 20, 3),
    "Two votes a clip": partial(simulated_crowd, 300, 20, 2),
    "Equal raters": partial(simulated_crowd, 50, 9, 9, accuracy=(0.7, 0.7)),
    "Many poor raters": partial(simulated_crowd, 100, 25, 25, accuracy=(0.55, 0.7)),
    "One label on 5% of clips": partial(simulated_crowd, 500, 20, 5, frequencies=(19, 1)),
    "30 labels": partial(simulated_crowd, 500, 20, 3, frequencies=[1] * 30),
    "20 unequal labels": partial(
        simulated_crowd, 300, 60, 2, frequencies=_ZIPF, accuracy=(0.8, 0.95)
    ),
    "Half guess": partial(simulated_crowd, 300, 30, 7, guessing=0.5),
    "A quarter are contrary": partial(simulated_crowd, 300, 20, 5, contrary=0.25),
    "A few give most votes": partial(simulated_crowd, 1000, 200, 3, uneven=True),
}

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


def on_simulated(name: str, draws: int) -> tuple[float, float, float]:
    """The majority's accuracy, the lead of weighted, and its calibration error over all draws."""
    studies = [CROWDS[name](seed=seed) for seed in range(draws)]
    truth = pd.concat([truth for _, truth in studies], keys=range(draws))
    (ours, error), (plain, _) = (
        scores(
            pd.concat([probabilities(v, m) for v, _ in studies], keys=range(draws)).fillna(0), truth
        )
        for m in ("weighted", "majority")
    )
    return plain, ours - plain, error


if __name__ == "__main__":
    print(hardware())
    gold = sorted(path.parent for path in (data_folder() / "gold").glob("*/truth.csv"))
    against_crowd_kit(gold)
    on_small_studies(gold)
    print_table(
        "Simulated crowds, 20 studies each",
        ["Crowd", "Clips", "Raters", "Votes a clip", "Majority", "Lead", "Calibration error"],
        [[name, *crowd.args, *on_simulated(name, 20)] for name, crowd in CROWDS.items()],
    )
