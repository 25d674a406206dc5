"""What people achieve: one rater against the rest, and models trained on fewer votes a clip."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.learning.dataset import Dataset
from analysis.learning.fitting import Lesson
from analysis.learning.labels import Side, label_clips, targets, vote_rows
from analysis.learning.learners.training import Learner
from analysis.learning.outcome import held_out, judge
from analysis.learning.scoring import Score, headline, score, score_record
from analysis.progress import Progress
from analysis.votes.against_others import AgainstOthers
from analysis.votes.majority import leaders
from analysis.votes.table import Votes
from analysis.votes.wording import with_interval

PANELS = 5  # random choices of raters at each point of the curve
PANEL_SIZES = (1, 3, 5, 9, 17, 33)  # odd, so that two classes do not tie


def one_against_the_rest(dataset: Dataset, side: Side) -> dict[str, Score] | None:
    """Each vote scored as a prediction of the other raters' majority, or mean, on its clip.

    Labels that tie among the others share the vote's weight: leaving it out would keep only the
    easier clips. None if there is too little to score, as when clips have one rater each.
    """
    votes = side.votes
    others = AgainstOthers(votes)
    units = dataset.units[vote_rows(votes, dataset.clips)][others.shared]
    if dataset.scale:
        truth, said = others.of_others(votes.value).round(9), votes.value[others.shared, None]
        shares = np.ones(len(truth))
    else:
        chosen = 1.0 * (votes.code[:, None] == np.unique(votes.code))
        leading = leaders(np.column_stack([others.of_others(column) for column in chosen.T]))
        vote, truth = np.nonzero(leading)
        said, units, shares = chosen[others.shared][vote], units[vote], 1 / leading.sum(1)[vote]
    if len(np.unique(truth)) < 2 or len(np.unique(units)) < 2:
        return None
    scores = score(truth, said[None], units, seed=dataset.recipe.seed, shares=shares)
    scores.pop("roc_auc", None)  # a vote carries no confidence to rank by
    return scores


def ceiling_record(ceiling: dict[str, Score] | None) -> dict[str, Any]:
    return score_record(ceiling) if ceiling else {"reason": "too few clips have several votes"}


def ceiling_sentences(side: Side, ceiling: dict[str, Score] | None) -> list[str]:
    if ceiling is None or headline(ceiling).estimate.value is None:
        return []
    estimate = with_interval(headline(ceiling).estimate)
    return [f"For comparison, one {side.name} rater scores {estimate} against the others."]


def votes_curve(
    dataset: Dataset, learner: Learner, tested_on: Side, progress: Progress
) -> list[dict[str, Any]]:
    """The score of each side's model when it learns from fewer votes a clip than it has.

    A panel is the raters in a random order, and a clip takes the votes of the first who heard it.
    Drawing for each clip apart would let one performer's clips hear from every rater.
    """
    random = np.random.default_rng(dataset.recipe.seed)
    points, lessons = [], []
    for side in sorted(dataset.sides, key=lambda side: side.name):
        votes = side.votes
        turns = [
            pd.Series(random.permutation(len(votes.raters))[votes.rater])
            .groupby(votes.clip)
            .rank(method="first")
            .to_numpy()
            for _ in range(PANELS)
        ]
        for size in (size for size in PANEL_SIZES if size < usual_votes(side)):
            points.append((side, size))
            lessons += [
                Lesson(learner, _targets(dataset, votes.where(turn <= size))) for turn in turns
            ]
    if not lessons:
        return []
    once = replace(dataset, recipe=replace(dataset.recipe, repeats=1))
    predicted = held_out(once, lessons, progress)[:, 0]
    return [
        curve_point(
            side.name,
            size,
            judge(once, panels, tested_on, trained_on=side, headline_only=True).scores,
        )
        for (side, size), panels in zip(points, np.split(predicted, len(points)), strict=True)
    ]


def usual_votes(side: Side) -> int:
    return int(np.median(side.votes.votes_per_clip))


def curve_point(trained_on: str, votes: int, scores: dict[str, Score]) -> dict[str, Any]:
    return {"trained_on": trained_on, "votes": votes} | asdict(headline(scores).estimate)


def _targets(dataset: Dataset, votes: Votes) -> np.ndarray:
    labels = label_clips(votes, dataset.recipe, scale=dataset.scale).reindex(dataset.clips)
    return targets(labels, votes, dataset.classes, dataset.recipe)
