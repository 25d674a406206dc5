"""Adaptive stopping against a fixed nine votes: `python -m benchmarks.stopping [DATA]`.

A replay shuffles each clip's votes and keeps nine. Both sides get those same nine, in that order;
the rule sees only those revealed so far. Without DATA, only simulated raters are replayed.
"""

import argparse
import heapq
import random
import timeit
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import krippendorff
import numpy as np
import pandas as pd

from analysis.trials import panel, stopping
from analysis.votes.consensus import consensus
from analysis.votes.majority import vote_counts
from analysis.votes.selection import select_votes

CAP = 9
Queues = dict[Any, list[tuple[Any, Any]]]


def shuffled(votes: Queues, rng: random.Random, *, in_turn: bool = False) -> Queues:
    """Each clip's votes in a random order. `in_turn`, one order of raters holds for all clips."""
    if not in_turn:
        return {clip: rng.sample(ballots, len(ballots)) for clip, ballots in votes.items()}
    turn: dict[Any, float] = defaultdict(rng.random)
    return {clip: sorted(ballots, key=lambda b: turn[b[0]]) for clip, ballots in votes.items()}


def replay(queues: Queues, learn: Callable[..., stopping.Rule], rng: random.Random) -> Queues:
    """The votes that a site would gather, always asking about the open clip with the fewest."""
    revealed: Queues = {clip: [] for clip in queues}
    seen: list[tuple[Any, Any, Any]] = []
    rule = learn(seen)

    def wants_more(clip: Any) -> bool:
        return len(revealed[clip]) < min(len(queues[clip]), CAP) and not rule.settled(
            revealed[clip]
        )

    def open_clips() -> list[tuple[int, float, Any]]:
        return sorted((len(revealed[c]), rng.random(), c) for c in queues if wants_more(c))

    waiting, learnt_from = open_clips(), 0
    while waiting:
        given, _, clip = heapq.heappop(waiting)
        revealed[clip].append(queues[clip][given])
        seen.append((clip, *queues[clip][given]))
        if wants_more(clip):
            heapq.heappush(waiting, (given + 1, rng.random(), clip))
        if len(seen) > learnt_from * stopping.GROWTH:
            rule, learnt_from = learn(seen), len(seen)
            waiting = open_clips()
    return revealed


def as_votes(queues: Queues, most: int = CAP) -> Any:
    rows = [(clip, *ballot) for clip, ballots in queues.items() for ballot in ballots[:most]]
    return select_votes(pd.DataFrame(rows, columns=["clip", "rater", "label"]), level="nominal")


def majority_accuracy(queues: Queues, truth: dict[Any, int]) -> float:
    """A tie between k options, one of them right, earns 1/k."""
    earned = 0.0
    for clip, right in truth.items():
        counts = Counter(option for _, option in queues[clip][:CAP])
        leading = [option for option, count in counts.items() if count == max(counts.values())]
        earned += (right in leading) / len(leading)
    return earned / len(truth)


def weighted_accuracy(queues: Queues, truth: dict[Any, int]) -> float:
    support = consensus(as_votes(queues), method="weighted").probabilities
    assert support is not None
    support = support.loc[[str(clip) for clip in truth]]
    leading = support.to_numpy() >= support.to_numpy().max(axis=1, keepdims=True) - 1e-9
    right = support.columns.to_numpy(int) == np.array(list(truth.values()))[:, None]
    return float(((leading & right).sum(axis=1) / leading.sum(axis=1)).mean())


def agreement(name: str, queues: Queues, most: int = CAP) -> dict[str, float]:
    """Alpha, and the mean share of a clip's pairs of votes that agree, as in Fleiss' kappa."""
    counts = vote_counts(as_votes(queues, most))
    alpha = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    pairs = (counts * (counts - 1)).sum(axis=1) / (counts.sum(axis=1) * (counts.sum(axis=1) - 1))
    return {f"alpha, {name}": float(alpha), f"pairs, {name}": pairs.mean()}


def choice_trial(
    votes: Queues, truth: dict[Any, int], seed: int, *, in_turn: bool = False, alphas: bool = False
) -> dict[str, float]:
    rng = random.Random(seed)
    options = 1 + max(option for ballots in votes.values() for _, option in ballots)
    queues = shuffled(votes, rng, in_turn=in_turn)
    stopped = replay(queues, partial(stopping.learn, options=options), rng)
    if alphas:
        first = agreement("first 3", stopped, stopping.FEWEST_VOTES)
        return agreement("all 9", queues) | agreement("stopped", stopped) | first
    result = {
        "fixed votes": np.mean([min(len(ballots), CAP) for ballots in queues.values()]),
        "votes": np.mean([len(ballots) for ballots in stopped.values()]),
        "majority of 9": majority_accuracy(queues, truth),
        "stopped": weighted_accuracy(stopped, truth),
        "stopped, by majority": majority_accuracy(stopped, truth),
    }
    return result | {"gain": result["stopped"] - result["majority of 9"]}


def simulated_panel(seed: int, clips: int = 200) -> tuple[Queues, dict[Any, int]]:
    """Raters of uneven skill and leaning, some only guessing, on clips of uneven difficulty."""
    rng = np.random.default_rng(seed)
    options, raters = rng.choice([2, 2, 3, 4]), rng.integers(12, 60)
    skill = rng.uniform(1.5, 4) * rng.gamma(4, 1 / 4, raters) * (rng.random(raters) > 0.15)
    leaning, ease = rng.normal(0, 0.6, (raters, options)), rng.gamma(3, 1 / 3, clips)
    truth = rng.choice(options, clips, p=rng.dirichlet([8] * options))
    votes = {}
    for clip, right in enumerate(truth):
        asked = rng.choice(raters, CAP, replace=False)
        appeal = leaning[asked] + rng.gumbel(size=(CAP, options))
        appeal[:, right] += skill[asked] * ease[clip]
        votes[clip] = list(zip(asked.tolist(), appeal.argmax(axis=1).tolist(), strict=True))
    return votes, dict(enumerate(truth.tolist()))


def scale_trial(votes: Queues, span: tuple[float, float], seed: int) -> dict[str, float]:
    """Errors are from the mean of the votes beyond the nine, as a share of the scale's span."""
    rng = random.Random(seed)
    queues = shuffled(votes, rng)
    stopped = replay(queues, partial(stopping.learn, span=span), rng)
    spent = np.mean([len(ballots) for ballots in stopped.values()])

    def means(part: Callable[[Any], list[tuple[Any, Any]]]) -> np.ndarray:
        return np.array([np.mean([value for _, value in part(clip)]) for clip in queues])

    held_out = means(lambda clip: queues[clip][CAP:])
    parts = {"error of 9": lambda clip: queues[clip][:CAP], "error, stopped": stopped.__getitem__}
    errors = {name: np.sqrt(np.mean((means(p) - held_out) ** 2)) for name, p in parts.items()}
    return {"votes": spent} | {name: error / np.ptp(span) for name, error in errors.items()}


def read_queues(table: pd.DataFrame) -> Queues:
    queues = defaultdict(list)
    rows = table.drop_duplicates(["clip", "rater"])[["clip", "rater", "label"]]
    for clip, rater, label in rows.itertuples(index=False):
        queues[clip].append((rater, label))
    return dict(queues)


def read_gold(folder: Path) -> tuple[Queues, dict[Any, int]]:
    votes = read_queues(pd.read_csv(folder / "votes.csv"))
    truth = pd.read_csv(folder / "truth.csv").itertuples(index=False)
    return votes, {clip: label for clip, label in truth if clip in votes}


def report(title: str, trials: dict[str, list[dict[str, float]]]) -> None:
    rows = {}
    for name, results in trials.items():
        table = pd.DataFrame(results)
        rows[name] = {"replays": len(table), **table.mean()}
        if "gain" in table:
            rows[name]["± 95%"] = 1.96 * table["gain"].sem()
    print(
        f"\n{title}\n{pd.DataFrame.from_dict(rows, orient='index').round(4).to_string()}",
        flush=True,
    )


def speed() -> None:
    votes = simulated_panel(0, clips=10_000)[0]
    rows = [(clip, *ballot) for clip, ballots in votes.items() for ballot in ballots]
    learn = partial(stopping.learn, rows, options=1 + max(row[2] for row in rows))
    rule = learn()
    asking = min(timeit.repeat(lambda: rule.settled(votes[0]), number=1000, repeat=5)) * 1000
    learning = min(timeit.repeat(learn, number=1, repeat=5)) * 1000
    print(
        f"\nAsking about 9 votes: {asking:.1f} µs. Learning from {len(rows):,}: {learning:.0f} ms."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--replays", type=int, default=100)
    given = parser.parse_args()
    seeds, few = range(given.replays), range(max(given.replays // 10, 2))
    panels = [choice_trial(*simulated_panel(seed), seed) for seed in seeds]
    weak = [found for found in panels if found["majority of 9"] < 0.9]
    report("Simulated raters", {"all panels": panels, "majority under 90%": weak})
    speed()
    if not given.data:
        return
    gold = {folder.name: read_gold(folder) for folder in sorted(given.data.glob("gold/*/"))}
    main_sets = {name: gold.pop(name) for name in ("bird", "dog", "tweet_sentiment")}
    for title, sets, replays, settings in [
        ("Choices", main_sets, seeds, {}),
        ("Choices, on the other sets", gold, few, {}),
        ("Choices, with raters taking turns", main_sets, few, {"in_turn": True}),
        ("Agreement", main_sets, few, {"alphas": True}),
    ]:
        report(title, {n: [choice_trial(*sets[n], s, **settings) for s in replays] for n in sets})
    with patch.object(panel, "affordable_bar", return_value=0.95):
        fixed = {name: [choice_trial(*main_sets[name], s) for s in few] for name in main_sets}
    report("Choices, with a fixed bar of 95%", fixed)
    scales = {}
    for name in ("piano", "vqeg_sliders"):
        table = pd.read_csv(given.data / "panels" / f"{name}.csv")
        votes = {clip: each for clip, each in read_queues(table).items() if len(each) > CAP}
        span = table["label"].min(), table["label"].max()
        scales[name] = [scale_trial(votes, span, seed) for seed in few]
    report("Scales", scales)


if __name__ == "__main__":
    main()
