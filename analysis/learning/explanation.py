"""Which descriptors carry a group's labels: the thesis's way for classes, Gururani's for scales.

Each subset is scored twice: as the paper scored it, on the clips that chose it, and nested, with
the choice made again without each fold. Only the nested figure says how it would do on new clips.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.errors import listed
from analysis.learning.correlation import correlation_p, correlations
from analysis.learning.dataset import Dataset
from analysis.learning.entropy import information_gain
from analysis.learning.folds import shuffle_among_units
from analysis.learning.learners.linear import ridge
from analysis.learning.learners.registry import single_learner
from analysis.learning.learners.training import Learner
from analysis.learning.learners.trees import stump
from analysis.learning.metrics import r_squared
from analysis.learning.outcome import baselines, judge, metadata_sentences
from analysis.learning.report import (
    Report,
    basis_sentences,
    headline_entry,
    preamble,
    score_cells,
    skill_words,
)
from analysis.learning.scoring import headline, score_record
from analysis.learning.selection import (
    Chooser,
    adjusted_r_squared,
    fold_choices,
    forward_selection,
    nested_predictions,
)
from analysis.learning.significance import LEVEL, holm, together
from analysis.learning.tables import Table, table
from analysis.learning.wrapper import wrapper_selection
from analysis.progress import Progress
from analysis.votes.wording import counted

SHUFFLES = 20
TOP = 10
STRONG_CORRELATION = 0.25


@dataclass(frozen=True, kw_only=True)
class Explanation(Report):
    ranking: list[dict[str, Any]]
    subsets: list[dict[str, Any]]
    forward_selection: list[dict[str, Any]]
    """A record for each step, for a scale."""
    baselines: dict[str, Any]


def explain(dataset: Dataset, progress: Progress) -> Explanation:
    dataset = replace(dataset, recipe=replace(dataset.recipe, repeats=1))
    [side] = dataset.sides
    name, learner = single_learner(dataset.recipe.classifiers, scale=dataset.scale)
    ranking = _by_correlation(dataset) if dataset.scale else _by_information(dataset)
    ways = _scale_subsets(dataset, learner) if dataset.scale else _class_subsets(dataset, learner)
    subsets: list[dict[str, Any]] = []
    outcomes, rows = [], []
    for done, (title, (fit, choose)) in enumerate(ways.items()):
        progress(done, len(ways))
        chosen, choices = (
            choose(np.ones(len(dataset.clips), dtype=bool)),
            fold_choices(dataset, choose),
        )
        outcome = judge(dataset, nested_predictions(dataset, fit, choices), side)
        in_sample = _in_sample(dataset, fit, chosen)
        names = [dataset.names[column] for column in chosen]
        outcomes.append(outcome)
        subsets.append(
            {"subset": title, "descriptors": names} | score_record(outcome.scores) | in_sample
        )
        rows.append({"subset": title, "size": len(names)} | score_cells(outcome.scores) | in_sample)
    for subset, skill in zip(subsets, together([o.skill for o in outcomes]), strict=True):
        subset["skill"] = skill
    steps = _forward_steps(dataset) if dataset.scale else []
    progress(len(ways), len(ways))
    yardsticks = baselines(dataset, side)
    whole, picked = (
        skill_words(dataset, headline(outcomes[row].scores), subsets[row]["skill"])
        for row in (0, -1)
    )
    kept = subsets[-1]["descriptors"]
    return Explanation(
        experiment="explain",
        **preamble(dataset, [name]),
        headline=[
            headline_entry(
                dataset, side.name, name, headline(outcomes[0].scores), subsets[0]["skill"]
            )
        ],
        sentences=[
            _ranking_sentence(dataset, ranking),
            f"All the descriptors together predict the {side.name} labels with {whole}.",
            f"{list(ways)[-1].capitalize()} keeps {listed(kept) or 'no descriptor'}. "
            f"Done again without each fold, it gives {picked}.",
            *_optimism_sentences(steps, subsets[-1]),
            *metadata_sentences(dataset, side, outcomes[0], yardsticks),
            *basis_sentences(dataset),
        ],
        tables=[
            table("ranking", "Descriptors, the strongest first", ranking),
            table("subsets", "Subsets, chosen again without each fold", rows),
            Table(
                "members",
                "What each subset holds when it is chosen on all the clips",
                ["subset", "descriptors"],
                [[subset["subset"], ", ".join(subset["descriptors"])] for subset in subsets[1:]],
            ),
            *[table("forward_selection", "Forward selection, step by step", steps)] * bool(steps),
        ],
        ranking=ranking,
        subsets=subsets,
        forward_selection=steps,
        baselines=yardsticks.record(),
    )


def _by_information(dataset: Dataset) -> list[dict[str, Any]]:
    gains = information_gain(dataset.x, dataset.sides[0].truth)
    order = np.argsort(-gains, kind="stable")
    return [{"descriptor": dataset.names[c], "information_gain": gains[c]} for c in order]


def _by_correlation(dataset: Dataset) -> list[dict[str, Any]]:
    truth = dataset.sides[0].truth
    r, p = correlations(dataset.x, truth), correlation_p(dataset.x, truth, dataset.units)
    adjusted = holm(p)
    return [
        {"descriptor": dataset.names[c], "spearman": r[c], "p": p[c], "p_holm": adjusted[c]}
        | {"significant": adjusted[c] < LEVEL}
        for c in np.argsort(-np.abs(r), kind="stable")
    ]


def _class_subsets(dataset: Dataset, learner: Learner) -> dict[str, tuple[Learner, Chooser]]:
    x, truth = dataset.x, dataset.sides[0].truth
    return {
        "all": (learner, lambda seen: list(range(x.shape[1]))),
        "best alone, by stump": (
            stump,
            lambda seen: [int(information_gain(x[seen], truth[seen]).argmax())],
        ),
        "wrapper selection": (learner, lambda seen: wrapper_selection(dataset, seen)),
    }


def _scale_subsets(dataset: Dataset, learner: Learner) -> dict[str, tuple[Learner, Chooser]]:
    x, truth = dataset.x, dataset.sides[0].truth

    def stronger_than(least: float, seen: np.ndarray) -> list[int]:
        strength = np.abs(correlations(x[seen], truth[seen]))
        return [int(c) for c in np.argsort(-strength, kind="stable") if strength[c] > least]

    return {
        "all": (learner, lambda seen: list(range(x.shape[1]))),
        f"top {TOP}": (learner, lambda seen: stronger_than(0, seen)[:TOP]),
        f"|r| > {STRONG_CORRELATION}": (
            learner,
            lambda seen: stronger_than(STRONG_CORRELATION, seen),
        ),
        "forward selection": (learner, lambda seen: forward_selection(x[seen], truth[seen])[0]),
    }


def _in_sample(dataset: Dataset, learner: Learner, chosen: list[int]) -> dict[str, float]:
    """The paper's own figure."""
    truth = dataset.sides[0].truth
    if dataset.scale:
        return {"adjusted_r_squared": adjusted_r_squared(dataset.x[:, chosen], truth)}
    [said] = nested_predictions(dataset, learner, fold_choices(dataset, lambda seen: chosen))
    return {"unnested_accuracy": (said.argmax(axis=1) == truth).mean()}


def _forward_steps(dataset: Dataset) -> list[dict[str, Any]]:
    """The paper's curve, beside what shuffled labels reach and what holds on unheard clips."""
    x, truth = dataset.x, dataset.sides[0].truth
    chosen, curve = forward_selection(x, truth)
    choices = fold_choices(dataset, lambda seen: forward_selection(x[seen], truth[seen])[0])
    random = np.random.default_rng(dataset.recipe.seed)
    luck = [
        [0, *forward_selection(x, shuffle_among_units(truth, dataset.units, random))[1]]
        for _ in range(SHUFFLES)
    ]
    steps = []
    for size, (column, reached) in enumerate(zip(chosen, curve, strict=True), 1):
        [said] = nested_predictions(dataset, ridge, [choice[:size] for choice in choices])
        steps.append(
            {
                "step": size,
                "descriptor": dataset.names[column],
                "nested_r_squared": r_squared(truth, said, np.ones((1, len(truth))))[0],
                "adjusted_r_squared": reached,
                "shuffled_r_squared": np.mean([run[: size + 1][-1] for run in luck]),
            }
        )
    return steps


def _ranking_sentence(dataset: Dataset, ranking: list[dict[str, Any]]) -> str:
    best = ranking[0]
    if dataset.scale:
        clear = sum(row["significant"] for row in ranking)
        return (
            f"The strongest correlation is that of {best['descriptor']} ({best['spearman']:z.2f}). "
            f"Of {counted(len(ranking), 'descriptor')}, {clear or 'none'} "
            f"{'correlate' if clear > 1 else 'correlates'} significantly after Holm's adjustment."
        )
    if not best["information_gain"]:
        return "No descriptor on its own has any information gain."
    return (
        f"On these clips, {best['descriptor']} has the highest information gain "
        f"({best['information_gain']:.2f} bits). The ranking describes them and is not a test."
    )


def _optimism_sentences(steps: list[dict[str, Any]], forward: dict[str, Any]) -> list[str]:
    if not steps:
        return []
    return [
        f"On the clips that chose them, those {counted(len(steps), 'descriptor')} reach an "
        f"adjusted R² of {steps[-1]['adjusted_r_squared']:.2f}, but shuffled labels reach "
        f"{steps[-1]['shuffled_r_squared']:.2f}, and unheard clips give "
        f"{forward['r_squared']:z.2f}."
    ]
