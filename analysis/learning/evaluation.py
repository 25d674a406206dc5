"""Learners side by side under repeated cross-validation, on one group's labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.errors import listed
from analysis.learning.confusion import class_measures, confusion_matrix, roc_curves
from analysis.learning.dataset import Dataset
from analysis.learning.fitting import Lesson
from analysis.learning.hard_clips import hard_clip_sentence, hard_clips
from analysis.learning.learners.registry import BASELINE, learners_named
from analysis.learning.outcome import (
    Outcome,
    baselines,
    held_out,
    judge,
    metadata_sentences,
    no_skill,
)
from analysis.learning.raters import ceiling_record, ceiling_sentences, one_against_the_rest
from analysis.learning.report import (
    Report,
    basis_sentences,
    headline_entry,
    preamble,
    score_cells,
    skill_words,
)
from analysis.learning.scoring import headline, score_record
from analysis.learning.significance import LEVEL, Difference, corrected_t_test, holm, together
from analysis.learning.tables import Table, table
from analysis.progress import Progress
from analysis.votes.table import Votes


@dataclass(frozen=True, kw_only=True)
class Evaluation(Report):
    results: list[dict[str, Any]]
    """One for each learner. The first is the one that the others are tested against."""
    baselines: dict[str, Any]
    ceiling: dict[str, Any]
    hard_clips: list[dict[str, Any]]
    predictions: list[dict[str, Any]]
    """What the first learner says of each clip without having heard it."""


def evaluate(dataset: Dataset, everyone: Votes, progress: Progress) -> Evaluation:
    [side] = dataset.sides
    learners = learners_named(dataset.recipe.classifiers, scale=dataset.scale)
    names = list(learners)
    predicted = held_out(dataset, [Lesson(fit, side.y) for fit in learners.values()], progress)
    learnt = np.array(names) != BASELINE
    predicted[~learnt] = no_skill(dataset, side)
    outcomes = [judge(dataset, said, side) for said in predicted]
    skills = together([outcome.skill for outcome in outcomes])
    by_fold = [_fold_scores(dataset, said) for said in predicted]
    folds = len(np.unique(dataset.folds[0]))
    against_first = holm(
        np.array([np.nan, *(corrected_t_test(s - by_fold[0], folds=folds) for s in by_fold[1:])])
    )
    results = [
        {"classifier": name}
        | score_record(outcomes[row].scores)
        | {
            "skill": skills[row],
            "fold_sd": by_fold[row].std(ddof=1),
            "corrected_p": against_first[row],
        }
        | _details(dataset, predicted[row])
        for row, name in enumerate(names)
    ]
    yardsticks = baselines(dataset, side)
    ceiling = one_against_the_rest(dataset, side)
    hard = hard_clips(dataset, predicted[learnt] if learnt.any() else predicted, everyone)
    mean = predicted[0].mean(axis=0)
    answers = mean[:, 0] if dataset.scale else mean.argmax(axis=1)
    references = {name: outcome.scores for name, outcome in yardsticks.named().items()}
    references |= {"one rater against the rest": ceiling} if ceiling else {}
    predictions = [
        {"clip": clip, "label": dataset.spoken(truth), "prediction": dataset.spoken(answer)}
        | ({} if dataset.scale else {"probability": said.max()})
        for clip, truth, answer, said in zip(dataset.clips, side.truth, answers, mean, strict=True)
    ]
    return Evaluation(
        experiment="evaluate",
        **preamble(dataset, names),
        headline=[
            headline_entry(dataset, side.name, names[0], headline(outcomes[0].scores), skills[0])
        ],
        sentences=[
            *_sentences(dataset, names, outcomes, skills, against_first),
            *metadata_sentences(dataset, side, outcomes[0], yardsticks),
            *ceiling_sentences(side, ceiling),
            *hard_clip_sentence(hard, len(dataset.clips)),
            *basis_sentences(dataset),
        ],
        tables=[
            table("results", "Cross-validated scores", map(_row, results, outcomes)),
            table(
                "baselines",
                "Yardsticks",
                ({"model": k} | score_cells(v) for k, v in references.items()),
            ),
            *_detail_tables(dataset, results[0]),
            table("hard_clips", "Clips that models get wrong or people disagree on", hard),
            table("predictions", f"Every clip under {names[0]}", predictions),
        ],
        results=results,
        baselines=yardsticks.record(),
        ceiling=ceiling_record(ceiling),
        hard_clips=hard,
        predictions=predictions,
    )


def _fold_scores(dataset: Dataset, predicted: np.ndarray) -> np.ndarray:
    """Accuracy, or mean absolute error, in every fold of every repeat."""
    truth = dataset.sides[0].truth
    each = np.abs(predicted[..., 0] - truth) if dataset.scale else predicted.argmax(axis=2) == truth
    folds = (dataset.folds + (dataset.folds.max() + 1) * np.arange(len(each))[:, None]).ravel()
    return np.bincount(folds, each.ravel()) / np.bincount(folds)


def _details(dataset: Dataset, predicted: np.ndarray) -> dict[str, Any]:
    if dataset.scale:
        return {}
    truth = dataset.sides[0].truth
    confusion = confusion_matrix(truth, predicted)
    measures = class_measures(confusion, dataset.classes)
    return {key: measures[-1][key] for key in ("precision", "recall", "f_measure")} | {
        "confusion": confusion,
        "per_class": measures[:-1],
        "average": measures[-1],
        "roc": roc_curves(truth, predicted, dataset.classes),
    }


def _row(result: dict[str, Any], outcome: Outcome) -> dict[str, Any]:
    extras = ("corrected_p", "fold_sd", "precision", "recall")
    return (
        {"classifier": result["classifier"]}
        | score_cells(outcome.scores)
        | {key: result[key] for key in extras if key in result}
    )


def _detail_tables(dataset: Dataset, result: dict[str, Any]) -> list[Table]:
    if dataset.scale:
        return []
    name = result["classifier"]
    return [
        Table(
            "confusion",
            f"Confusion matrix of {name}, in clips, averaged over the repeats",
            ["label", *(f"predicted {label}" for label in dataset.classes)],
            [
                [label, *row]
                for label, row in zip(dataset.classes, result["confusion"], strict=True)
            ],
        ),
        table(
            "per_class",
            f"Each class under {name}",
            [*result["per_class"], result["average"] | {"label": "weighted average"}],
        ),
    ]


def _sentences(
    dataset: Dataset,
    names: list[str],
    outcomes: list[Outcome],
    skills: list[Difference],
    against_first: np.ndarray,
) -> list[str]:
    """Leads with the first learner, not the best: a score that was picked is too high."""
    words = skill_words(dataset, headline(outcomes[0].scores), skills[0])
    sentences = [f"The {names[0]} model predicts the {dataset.sides[0].name} labels with {words}."]
    if len(names) > 1:
        measure = "mean absolute error" if dataset.scale else "accuracy"
        unlike = [name for name, p in zip(names, against_first, strict=True) if p < LEVEL]
        finding = (
            f"it differs from {listed(unlike, most=10)}" if unlike else "no other differs from it"
        )
        sentences.append(f"By the corrected t-test on {measure}, {finding} significantly.")
    return sentences
