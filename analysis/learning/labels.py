"""From one group's votes to what a model learns and is tested against."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.learning.learners.registry import CLASSIFIERS, REGRESSORS, spelt_out
from analysis.learning.recipe import Recipe
from analysis.votes.averages import means
from analysis.votes.corrected_mean import corrected_means
from analysis.votes.majority import vote_shares, winners
from analysis.votes.table import Votes
from analysis.votes.weighted import weighted


@dataclass(frozen=True)
class Side:
    """One group's view of a dataset's clips."""

    name: str
    votes: Votes
    truth: np.ndarray
    """(clips,): the index of each clip's class, or its value."""
    y: np.ndarray
    """(clips, outputs): what a model is trained on."""


def votes_of(votes: Votes, group: str | None) -> tuple[str, Votes]:
    """A group's name and votes. With none named, the crowd's: experts are only pooled by name."""
    if group is not None:
        return group, votes.of(group)
    crowd = votes.crowd()
    return "+".join(crowd.group_names) or "consensus", crowd


def is_scale(votes: Votes, recipe: Recipe) -> bool:
    scale = votes.scale
    if recipe.task == "auto":
        chosen = set(spelt_out(recipe.classifiers))
        classifies = chosen & (CLASSIFIERS.keys() - REGRESSORS.keys())
        regresses = chosen & (REGRESSORS.keys() - CLASSIFIERS.keys())
        numbers = scale.numeric and len(scale.options) > 2
        return scale.ordered and (bool(regresses) or (numbers and not classifies))
    if recipe.task == "scale" and not scale.ordered:
        raise EarpanelError(
            "These labels have no order, so they are not a scale. Give their level."
        )
    return recipe.task == "scale"


def label_clips(votes: Votes, recipe: Recipe, *, scale: bool) -> pd.Series:
    """By clip: the mean of a scale, or else the consensus label, which is missing for a tie."""
    weigh = recipe.labels == "weighted"
    if scale:
        values = (corrected_means if weigh else means)(votes)[0]
        return pd.Series(values.round(10), votes.clips)
    winner = winners((weighted if weigh else vote_shares)(votes))
    return pd.Series(np.array([*votes.scale.options, None])[winner], votes.clips, dtype="str")


def vote_rows(votes: Votes, clips: pd.Index | list[str]) -> np.ndarray:
    """For each vote, its clip's place among `clips`, or -1."""
    return pd.Index(clips).get_indexer(votes.clips)[votes.clip]


def targets(labels: pd.Series, votes: Votes, classes: list[str], recipe: Recipe) -> np.ndarray:
    """A row for each of the labels, NaN where there is none. Soft labels are shares of votes."""
    if not classes:
        return labels.to_numpy(dtype=float)[:, None]
    codes = pd.Index(classes).get_indexer(labels)
    y = np.eye(len(classes))[codes]
    if recipe.labels == "soft":
        rows = vote_rows(votes, labels.index)
        voted = pd.Index(classes).get_indexer(votes.scale.options)[votes.code]
        counted = (rows >= 0) & (voted >= 0)
        y = np.zeros_like(y)
        np.add.at(y, (rows[counted], voted[counted]), 1)
        y /= np.maximum(y.sum(axis=1, keepdims=True), 1)
    y[codes < 0] = np.nan
    return y


def make_side(
    name: str, labels: pd.Series, votes: Votes, classes: list[str], recipe: Recipe
) -> Side:
    truth = pd.Index(classes).get_indexer(labels) if classes else labels.to_numpy(dtype=float)
    votes = votes.where(vote_rows(votes, labels.index) >= 0)
    return Side(name, votes, truth, targets(labels, votes, classes, recipe))
