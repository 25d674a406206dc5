"""Every experiment on descriptors and votes, as pages, the API and commands call it.

`descriptors` has a row a clip, named by its index or a `clip` column; `clips` is the same with
the performer and any other metadata. A result's `to_dict()` is plain JSON, and its `recipe`, with
the same data, gives the same result again.
"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analysis.descriptor_table import as_numbers, bins_a_semitone, by_clip, describe_clips
from analysis.descriptors.catalogue import look_up
from analysis.errors import EarpanelError, listed
from analysis.files.reading import place
from analysis.learning import comparison, evaluation, explanation
from analysis.learning.dataset import Dataset, build_dataset
from analysis.learning.learners.registry import single_learner
from analysis.learning.model import Model, trained
from analysis.learning.recipe import DEFAULT_RECIPE, Recipe
from analysis.progress import Progress, unwatched
from analysis.votes.table import Votes


def compare(
    descriptors: pd.DataFrame,
    votes: Votes,
    *,
    groups: Sequence[str],
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = unwatched,
) -> comparison.Comparison:
    """A model of each of two groups, tested against both. The first group is the reference."""
    if len(groups) != 2 or (votes.members(groups[0]) == votes.members(groups[1])).all():
        raise EarpanelError(f"A comparison needs two different groups, not {listed(groups)}.")
    return comparison.compare(prepare(descriptors, votes, groups, clips, recipe), progress)


def evaluate(
    descriptors: pd.DataFrame,
    votes: Votes,
    *,
    group: str | None = None,
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = unwatched,
) -> evaluation.Evaluation:
    """The recipe's learners, cross-validated on one group's labels."""
    return evaluation.evaluate(prepare(descriptors, votes, [group], clips, recipe), votes, progress)


def explain(
    descriptors: pd.DataFrame,
    votes: Votes,
    *,
    group: str | None = None,
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = unwatched,
) -> explanation.Explanation:
    """Which descriptors carry one group's labels. By default it looks at all of them."""
    recipe = replace(recipe, descriptors=recipe.descriptors or ("all",))
    return explanation.explain(prepare(descriptors, votes, [group], clips, recipe), progress)


def train(
    descriptors: pd.DataFrame,
    votes: Votes,
    *,
    group: str | None = None,
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = unwatched,
) -> tuple[Model, evaluation.Evaluation]:
    """A model of all the clips, and how its recipe does on clips that it has not heard."""
    dataset = prepare(descriptors, votes, [group], clips, recipe)
    single_learner(recipe.classifiers, scale=dataset.scale)
    report = evaluation.evaluate(dataset, votes, progress)
    ours = [entry for name in dataset.names if (entry := look_up(name))]
    versions = {entry.name: entry.version for entry in ours}
    uses_histogram = any(entry.family == "tuning" for entry in ours)
    bps = bins_a_semitone(descriptors) if uses_histogram else None
    return trained(dataset, report, versions, bps), report


def predict(model: Model, descriptors: pd.DataFrame) -> pd.DataFrame:
    """`clip, label, probability`, or `clip, value`; empty for a clip with too few descriptors."""
    stale = [
        name
        for name, version in model.versions.items()
        if (entry := look_up(name)) is None or entry.version != version
    ]
    if stale:
        raise EarpanelError(
            f"The model learnt from another version of {listed(stale)}. Describe its clips and "
            "train it again."
        )
    table = by_clip(descriptors)
    if model.bps and (bps := bins_a_semitone(table)) not in (None, model.bps):
        raise EarpanelError(
            f"{place(descriptors)}: these were measured with {bps} bins a semitone, and the "
            f"model's with {model.bps}. Describe the clips with --bps {model.bps}."
        )
    return model.predict(as_numbers(table.filter(model.recipe.descriptors, axis="columns")))


def prepare(
    descriptors: pd.DataFrame,
    votes: Votes,
    groups: Sequence[str | None],
    clips: pd.DataFrame | None,
    recipe: Recipe,
) -> Dataset:
    described = describe_clips(
        descriptors, votes, clips, recipe.descriptors, group_by=recipe.group_by
    )
    return build_dataset(described, votes, groups, recipe)
