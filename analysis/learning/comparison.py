"""Train on each of two groups' labels and test against both, on the same clips and folds."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from analysis.learning.dataset import Dataset
from analysis.learning.fitting import Lesson, fit_scaled
from analysis.learning.learners.registry import single_learner
from analysis.learning.learners.training import Learner, constant
from analysis.learning.outcome import (
    baselines,
    held_out,
    judge,
    metadata_sentences,
    no_skill,
)
from analysis.learning.raters import (
    ceiling_record,
    ceiling_sentences,
    curve_point,
    one_against_the_rest,
    usual_votes,
    votes_curve,
)
from analysis.learning.report import (
    Report,
    basis_sentences,
    headline_entry,
    headline_metric,
    metric_words,
    preamble,
    score_cells,
    skill_words,
)
from analysis.learning.scaling import fit_scaling
from analysis.learning.scoring import Score, headline, score_record
from analysis.learning.significance import Difference, together
from analysis.learning.stages import stage
from analysis.learning.tables import Table, table
from analysis.progress import Progress
from analysis.votes.wording import counted, p_text, with_interval

RELIANCE_CLIPS = 100


@dataclass(frozen=True, kw_only=True)
class Comparison(Report):
    matrix: dict[str, dict[str, dict[str, Any]]]
    """Scores by the group trained on, then the group tested on."""
    difference: dict[str, Any]
    """The first group's model minus the second's, both tested on the first group's labels."""
    differences: list[dict[str, Any]]
    """That, the same on the second group's labels, and each model on its own."""
    skill: dict[str, Difference]
    baselines: dict[str, dict[str, Any]]
    ceiling: dict[str, dict[str, Any]]
    independent: bool
    reliance: list[dict[str, Any]]
    disagreements: list[dict[str, Any]]
    curve: list[dict[str, Any]]


def compare(dataset: Dataset, progress: Progress) -> Comparison:
    sides = first, second = dataset.sides
    name, learner = single_learner(dataset.recipe.classifiers, scale=dataset.scale)
    predicted = held_out(dataset, [Lesson(learner, s.y) for s in sides], stage(progress, 0, 0.6))
    if learner is constant:
        predicted = np.array([no_skill(dataset, side) for side in sides])
    cells = {
        (trained.name, tested.name): judge(dataset, said, tested, trained_on=trained)
        for trained, said in zip(sides, predicted, strict=True)
        for tested in sides
    }
    own = [cells[side.name, side.name] for side in sides]
    skills = together([outcome.skill for outcome in own])
    a, b = first.name, second.name
    pairs = [((a, a), (b, a)), ((a, b), (b, b)), ((a, a), (b, b))]
    # The first is the planned test. The others are further looks, and pay for all three.
    differences = [
        cells[one].minus(cells[other], tests=tests)
        for (one, other), tests in zip(pairs, (1, 3, 3), strict=True)
    ]
    difference_records = [
        {"metric": headline_metric(dataset), "tested_on": list(dict.fromkeys([one[1], other[1]]))}
        | asdict(found)
        for (one, other), found in zip(pairs, differences, strict=True)
    ]
    yardsticks = {side.name: baselines(dataset, side) for side in sides}
    ceilings = {side.name: one_against_the_rest(dataset, side) for side in sides}
    curve = votes_curve(dataset, learner, first, stage(progress, 0.6, 1))
    curve += [curve_point(s.name, usual_votes(s), cells[s.name, a].scores) for s in sides]
    curve.sort(key=lambda point: (point["trained_on"] != a, point["votes"]))
    reliance = _reliance(dataset, learner)
    disagreements = _disagreements(dataset, predicted.mean(axis=1))
    shared = set(first.votes.written_names) & set(second.votes.written_names)

    rows = {(f"trained on {t}", on): outcome.scores for (t, on), outcome in cells.items()}
    sentences = [
        f"The model trained on {side.name} labels predicts them with "
        f"{skill_words(dataset, headline(outcome.scores), skill)}."
        for side, outcome, skill in zip(sides, own, skills, strict=True)
    ] + _difference_sentences(dataset, differences)
    for side, outcome in zip(sides, own, strict=True):
        rows |= {(k, side.name): v.scores for k, v in yardsticks[side.name].named().items()}
        sentences += metadata_sentences(dataset, side, outcome, yardsticks[side.name])
        if ceiling := ceilings[side.name]:
            rows["one rater against the rest", side.name] = ceiling
    sentences += [*ceiling_sentences(first, ceilings[a]), *basis_sentences(dataset)]
    if shared:
        sentences.append(
            f"The two sides share {counted(len(shared), 'rater')}, so they are not independent, "
            "and will seem more alike than they are."
        )
    return Comparison(
        experiment="compare",
        **preamble(dataset, [name]),
        headline=[
            headline_entry(dataset, side.name, name, headline(outcome.scores), skill)
            for side, outcome, skill in zip(sides, own, skills, strict=True)
        ],
        sentences=sentences,
        tables=_tables(dataset, rows, difference_records, reliance, disagreements, curve),
        matrix={t: {on: score_record(cells[t, on].scores) for on in (a, b)} for t in (a, b)},
        difference=difference_records[0],
        differences=difference_records,
        skill=dict(zip((a, b), skills, strict=True)),
        baselines={group: found.record() for group, found in yardsticks.items()},
        ceiling={group: ceiling_record(scores) for group, scores in ceilings.items()},
        independent=not shared,
        reliance=reliance,
        disagreements=disagreements,
        curve=curve,
    )


def _difference_sentences(dataset: Dataset, differences: list[Difference]) -> list[str]:
    """The main difference, and either of the others if it is significant."""
    a, b = (side.name for side in dataset.sides)
    settings = (f"On the {a} labels", f"On the {b} labels", "Each on its own labels")
    sentences: list[str] = []
    for setting, found in zip(settings, differences, strict=True):
        if found.p is None or found.value is None or (sentences and not found.significant):
            continue
        size = f"{a} minus {b} is {with_interval(found.estimate)} in {metric_words(dataset)}"
        verdict = (
            f"the model trained on {a if found.value > 0 else b} labels does better"
            if found.significant
            else "neither model is shown to be better"
        )
        sentences.append(f"{setting}, {verdict}: {size}, {p_text(found.p)}.")
    return sentences


def _reliance(dataset: Dataset, learner: Learner) -> list[dict[str, Any]]:
    """How far each side's model moves its answer when one descriptor rises by a standard
    deviation: the probability of one class, the first if there are two, or the value."""
    x = fit_scaling(dataset.x)(dataset.x)
    sample = x[:: -(-len(x) // RELIANCE_CLIPS)]
    models = [
        fit_scaled(learner, x, side.y, dataset.performers, dataset.recipe.seed)
        for side in dataset.sides
    ]
    records = []
    for name, step in zip(dataset.names, np.eye(x.shape[1]) / 2, strict=True):
        moves = np.array([(m(sample + step) - m(sample - step)).mean(axis=0) for m in models])
        output = np.abs(moves).sum(axis=0).argmax() if len(dataset.classes) > 2 else 0
        towards = dataset.classes[output] if dataset.classes else None
        records.append({"descriptor": name, "towards": towards, "effects": list(moves[:, output])})
    return sorted(records, key=lambda record: -np.abs(record["effects"]).max())


def _disagreements(dataset: Dataset, predicted: np.ndarray) -> list[dict[str, Any]]:
    """Clips that the two models, neither having heard them, put in different classes or more
    than half a standard deviation apart; the widest gaps first."""
    gaps = np.abs(predicted[0] - predicted[1]).max(axis=1)
    if dataset.scale:
        answers = predicted[..., 0]
        differ = gaps > np.std([side.truth for side in dataset.sides]) / 2
    else:
        answers = predicted.argmax(axis=2)
        differ = answers[0] != answers[1]
    return [
        {
            "clip": dataset.clips[row],
            "labels": [dataset.spoken(side.truth[row]) for side in dataset.sides],
            "predictions": [dataset.spoken(answer) for answer in answers[:, row]],
            "gap": gaps[row],
        }
        for row in np.argsort(-gaps, kind="stable")
        if differ[row]
    ]


def _tables(
    dataset: Dataset,
    scores: dict[tuple[str, str], dict[str, Score]],
    differences: list[dict[str, Any]],
    reliance: list[dict[str, Any]],
    disagreements: list[dict[str, Any]],
    curve: list[dict[str, Any]],
) -> list[Table]:
    a, b = (side.name for side in dataset.sides)
    metric = headline_metric(dataset)
    return [
        table(
            "matrix",
            "Each model against each group's labels",
            (
                {"model": model, "tested_on": on} | score_cells(s)
                for (model, on), s in scores.items()
            ),
        ),
        Table(
            "differences",
            f"The {a} model's {metric_words(dataset)} minus the {b} model's",
            ["tested_on", "difference", "low", "high", "p", "significant"],
            [
                [on, *(found[key] for key in ("value", "low", "high", "p", "significant"))]
                for on, found in zip((a, b, "each its own"), differences, strict=True)
            ],
        ),
        Table(
            "curve",
            f"Models trained on fewer votes a clip, tested on the {a} labels",
            ["trained_on", "votes", metric, "low", "high"],
            [[p[key] for key in ("trained_on", "votes", "value", "low", "high")] for p in curve],
        ),
        Table(
            "reliance",
            "The change in each model's answer when a descriptor rises by a standard deviation",
            ["descriptor", *["towards"] * (not dataset.scale), f"{a} model", f"{b} model"],
            [
                [r["descriptor"], *[r["towards"]] * (not dataset.scale), *r["effects"]]
                for r in reliance
            ],
        ),
        Table(
            "disagreements",
            "Clips on which the two models differ",
            ["clip", f"{a} label", f"{b} label", f"{a} model", f"{b} model", "gap"],
            [[d["clip"], *d["labels"], *d["predictions"], d["gap"]] for d in disagreements],
        ),
    ]
