"""The clips that models get wrong, set against the clips on which people disagree."""

from typing import Any

import numpy as np

from analysis.learning.dataset import Dataset
from analysis.learning.labels import vote_rows
from analysis.votes.table import Votes
from analysis.votes.wording import counted

CONTESTED_SHARE = 1 / 3


def hard_clips(dataset: Dataset, predicted: np.ndarray, everyone: Votes) -> list[dict[str, Any]]:
    """Clips that are mistaken, contested or both, the most mistaken first.

    `predicted` is (models, repeats, clips, outputs), and `everyone` holds the votes of all groups.
    For classes, an error is the share of models, or of votes, against the label. For a scale it is
    their mean distance from it, and counts when it exceeds the labels' standard deviation.
    """
    truth = dataset.sides[0].truth
    everyone = everyone.where(vote_rows(everyone, dataset.clips) >= 0)
    rows = vote_rows(everyone, dataset.clips)
    if dataset.scale:
        models = np.abs(predicted[..., 0] - truth).mean(axis=(0, 1))
        against = np.abs(everyone.value - truth[rows])
    else:
        models = (predicted.argmax(axis=3) != truth).mean(axis=(0, 1))
        codes = np.array([everyone.scale.options.index(label) for label in dataset.classes])
        against = everyone.code != codes[truth[rows]]
    people = np.bincount(rows, against) / np.bincount(rows)
    mistaken = models > (truth.std() if dataset.scale else 0.5)
    contested = people >= (truth.std() if dataset.scale else CONTESTED_SHARE)
    return [
        {
            "clip": dataset.clips[row],
            "label": dataset.spoken(truth[row]),
            "model_error": models[row],
            "rater_error": people[row],
            "mistaken": mistaken[row],
            "contested": contested[row],
        }
        for row in np.lexsort([-people, -models])
        if mistaken[row] or contested[row]
    ]


def hard_clip_sentence(hard: list[dict[str, Any]], clips: int) -> list[str]:
    mistaken = [clip for clip in hard if clip["mistaken"]]
    contested = sum(clip["contested"] for clip in hard)
    if not mistaken or not contested:
        return []
    both = sum(clip["contested"] for clip in mistaken)
    return [
        f"People disagree on {both} of the {counted(len(mistaken), 'clip')} that the models "
        f"usually get wrong, and on {contested - both} of the other {clips - len(mistaken)}."
    ]
