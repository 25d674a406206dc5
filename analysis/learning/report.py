"""What every experiment returns: findings, tables and sentences, ready to be stored as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.files.plain import plain
from analysis.learning.dataset import Dataset
from analysis.learning.metrics import METRIC_TITLES
from analysis.learning.scoring import Score
from analysis.learning.significance import Difference
from analysis.learning.tables import Table
from analysis.votes.wording import counted, p_text, with_interval

FEW_UNITS = 20


@dataclass(frozen=True, kw_only=True)
class Report:
    experiment: str
    recipe: dict[str, Any]
    """With every default filled in, so that it repeats the run whatever the defaults become."""
    data: dict[str, Any]
    headline: list[dict[str, Any]]
    """The score of each model that the report leads with, for listing runs side by side."""
    sentences: list[str]
    notes: list[str]
    """What was left out or adapted."""
    tables: list[Table]
    """The main one first."""

    def to_dict(self) -> dict[str, Any]:
        return plain(self)


def preamble(dataset: Dataset, learners: Iterable[str]) -> dict[str, Any]:
    """The fields of a `Report` that come from its data."""
    recipe = replace(dataset.recipe, classifiers=tuple(learners), descriptors=tuple(dataset.names))
    return {
        "recipe": recipe.to_dict(),
        "notes": dataset.notes,
        "data": {
            "groups": [side.name for side in dataset.sides],
            "clips": len(dataset.clips),
            "descriptors": len(dataset.names),
            "classes": dataset.classes,
            "metric": headline_metric(dataset),
            "group_by": dataset.group_by,
            "units": dataset.unit_count,
            "optimistic": dataset.group_by is None,
            "folds": len(np.unique(dataset.folds[0])),
            "repeats": len(dataset.folds),
        },
    }


def headline_entry(
    dataset: Dataset, group: str, model: str, found: Score, skill: Difference
) -> dict[str, Any]:
    return {
        "group": group,
        "model": model,
        "metric": METRIC_TITLES[headline_metric(dataset)],
        "value": found.estimate.value,
        "low": found.estimate.low,
        "high": found.estimate.high,
        "better_than_chance": skill.significant,
    }


def headline_metric(dataset: Dataset) -> str:
    return "spearman" if dataset.scale else "balanced_accuracy"


def metric_words(dataset: Dataset) -> str:
    title = METRIC_TITLES[headline_metric(dataset)]
    return title if dataset.scale else title.lower()


def score_cells(scores: dict[str, Score]) -> dict[str, float | None]:
    """The headline metric, its interval, and the other metrics."""
    (name, first), *others = ((name, found.estimate) for name, found in scores.items())
    return {name: first.value, "low": first.low, "high": first.high} | {
        name: estimate.value for name, estimate in others
    }


def skill_words(dataset: Dataset, found: Score, skill: Difference) -> str:
    """Such as "balanced accuracy 0.81 (...), which is better than chance (p < 0.001)"."""
    if skill.p is None:
        return f"a {metric_words(dataset)} that is {skill.reason}"
    verdict = "is better than" if skill.significant else "is not shown to be better than"
    p = f" ({p_text(skill.p)})" if (skill.value or 0) > 0 else ""
    if not skill.significant and (skill.low or 0) > 0:
        p = f" once overlapping folds and any other tests are allowed for{p}"
    return (
        f"a {metric_words(dataset)} of {with_interval(found.estimate)}, which {verdict} chance{p}"
    )


def basis_sentences(dataset: Dataset) -> Sequence[str]:
    """What the figures rest on."""
    clips, unit = counted(len(dataset.clips), "clip"), dataset.group_by
    if unit is None:
        return [
            f"The folds split {clips} without regard to performers, so the scores are optimistic "
            "if anyone performs more than once."
        ]
    few = " That is few, so only a large effect can be shown." * (dataset.unit_count < FEW_UNITS)
    sentences = [
        f"The {clips} come from {counted(dataset.unit_count, unit)}, and each is tested by a model "
        f"that never heard its {unit}.{few}"
    ]
    if pd.Series(dataset.units).groupby(dataset.performers).nunique().max() > 1:
        sentences.append(
            f"Some performers appear under more than one {unit}, so a model may have heard them."
        )
    return sentences
