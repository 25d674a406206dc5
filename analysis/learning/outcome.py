"""Held-out predictions set against one side's labels, and the yardsticks to read them by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import listed
from analysis.files.numbers import parse_number
from analysis.learning.dataset import Dataset
from analysis.learning.fitting import Lesson, cross_predict
from analysis.learning.labels import Side
from analysis.learning.learners.linear import logistic, ridge
from analysis.learning.report import metric_words
from analysis.learning.scoring import Score, headline, score, score_record
from analysis.learning.significance import Difference, against_chance, paired_difference
from analysis.progress import Progress, unwatched
from analysis.votes.wording import with_interval

MOST_LEVELS = 50  # of one metadata column; the commonest are kept


@dataclass(frozen=True)
class Outcome:
    scores: dict[str, Score]
    losses: np.ndarray
    """Each unit's errors, summed."""
    skill: Difference

    def minus(self, other: "Outcome", *, tests: int = 1) -> Difference:
        return paired_difference(
            headline(self.scores),
            headline(other.scores),
            differing=int((~np.isclose(self.losses, other.losses)).sum()),
            tests=tests,
            limit=2 if "spearman" in self.scores else 1,
        )


def held_out(
    dataset: Dataset, lessons: Sequence[Lesson], progress: Progress = unwatched
) -> np.ndarray:
    return cross_predict(
        dataset.x,
        lessons,
        dataset.performers,
        dataset.folds,
        seed=dataset.recipe.seed,
        progress=progress,
    )


def judge(
    dataset: Dataset,
    predicted: np.ndarray,
    side: Side,
    *,
    trained_on: Side | None = None,
    headline_only: bool = False,
) -> Outcome:
    """`predicted` is (repeats, clips, outputs)."""
    seed, truth = dataset.recipe.seed, side.truth
    ranked = None
    if dataset.scale and np.ptp(predicted):
        ranked = (predicted - _training_means(dataset, trained_on or side)).round(9)
    scores = score(
        truth, predicted, dataset.units, seed=seed, ranked=ranked, headline_only=headline_only
    )
    errors = np.abs(predicted[..., 0] - truth) if dataset.scale else predicted.argmax(-1) != truth
    chance = 0 if dataset.scale else 1 / len(np.unique(truth))
    skill = against_chance(headline(scores), chance, correlation=dataset.scale)
    return Outcome(scores, np.bincount(dataset.units, errors.mean(axis=0)), skill)


def _training_means(dataset: Dataset, side: Side) -> np.ndarray:
    """(repeats, clips, 1): the mean label of the clips that trained each clip's model.

    Leaving out a good singer lowers this mean, and every prediction with it. Ranked across few
    folds, a model that learnt nothing would correlate at -1, so ranks are of departures from it.
    """
    truth = side.truth
    means = [
        ((truth.sum() - np.bincount(folds, truth)) / (len(truth) - np.bincount(folds)))[folds]
        for folds in dataset.folds
    ]
    return np.array(means)[..., None]


def no_skill(dataset: Dataset, side: Side) -> np.ndarray:
    """The commonest class, or the mean, for every clip.

    It is the same in all folds. Taken from each fold's training clips, it would lean away from
    whoever was left out, and score far below chance.
    """
    answer = (
        [side.truth.mean()]
        if dataset.scale
        else np.bincount(side.truth, minlength=len(dataset.classes)) / len(side.truth)
    )
    return np.tile(answer, (*dataset.folds.shape, 1))


@dataclass(frozen=True)
class Baselines:
    no_skill: Outcome
    metadata: Outcome | None
    columns: list[str]

    def record(self) -> dict[str, Any]:
        unknown = {"reason": "the clips have no metadata that a model could use"}
        metadata = score_record(self.metadata.scores) if self.metadata else unknown
        return {
            "no_skill": score_record(self.no_skill.scores),
            "metadata": metadata | {"columns": self.columns},
        }

    def named(self) -> dict[str, Outcome]:
        return {"no skill": self.no_skill} | (
            {"metadata only": self.metadata} if self.metadata else {}
        )


def baselines(dataset: Dataset, side: Side) -> Baselines:
    """No skill, and a linear model that knows the clips' metadata but not their sound."""
    guess = judge(dataset, no_skill(dataset, side), side)
    encoded = {
        str(name): columns
        for name, column in dataset.metadata.items()
        if name not in (dataset.group_by, "gold") and (columns := _encode(column)).size
    }
    if not encoded:
        return Baselines(guess, None, [])
    blind = replace(dataset, x=np.hstack(list(encoded.values())))
    [predicted] = held_out(blind, [Lesson(ridge if dataset.scale else logistic, side.y)])
    return Baselines(guess, judge(dataset, predicted, side), list(encoded))


def _encode(column: pd.Series) -> np.ndarray:
    """An indicator for each value that recurs, and the value itself if it is a quantity."""
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    numbers = {text: parse_number(text) for text in counts.index}
    levels = counts.index[counts.between(2, len(column) - 1)][:MOST_LEVELS]
    parts = [(column == level).to_numpy(dtype=float) for level in levels]
    if len(counts) > 2 and None not in numbers.values() and column.name != "performer":
        parts = [column.map(numbers).to_numpy(dtype=float), *parts * (len(counts) <= 10)]
    return np.array(parts).T


def metadata_sentences(dataset: Dataset, side: Side, model: Outcome, found: Baselines) -> list[str]:
    """Said only where the metadata predicts the labels, since only then could it be a confound."""
    if found.metadata is None or not found.metadata.skill.significant:
        return []
    lead = model.minus(found.metadata)
    verdict = (
        "The model does better than that"
        if lead.significant and (lead.value or 0) > 0
        else "The model is not shown to do better, so it may have learnt only that"
    )
    estimate = with_interval(headline(found.metadata.scores).estimate)
    return [
        f"Knowing only each clip's {listed(found.columns)} gives a {metric_words(dataset)} of "
        f"{estimate} on the {side.name} labels. {verdict}."
    ]
