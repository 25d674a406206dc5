"""The clips that an experiment can use, with their descriptors, labels, units and folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.learning.folds import assign_folds, class_strata, scale_strata
from analysis.learning.labels import Side, is_scale, label_clips, make_side, votes_of
from analysis.learning.recipe import UNGROUPED, Recipe
from analysis.votes.names import folded
from analysis.votes.table import Votes
from analysis.votes.wording import counted

FEWEST_CLIPS = 6
FEWEST_UNITS = 4
MOST_CLASSES = 20


@dataclass(frozen=True)
class Described:
    """Clips' descriptors, all numbers, and what else is known of them; both indexed by clip."""

    descriptors: pd.DataFrame
    metadata: pd.DataFrame
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    clips: list[str]
    """Sorted, so that nothing depends on the order of rows in a file."""
    names: list[str]
    x: np.ndarray
    classes: list[str]
    """Empty for a scale."""
    sides: list[Side]
    metadata: pd.DataFrame
    group_by: str | None
    units: np.ndarray
    """Codes of what folds keep together and intervals resample."""
    performers: np.ndarray
    """Codes of the clips that count for less in training, if their labels are alike."""
    recipe: Recipe
    notes: list[str]

    @property
    def scale(self) -> bool:
        return not self.classes

    @property
    def unit_count(self) -> int:
        return int(self.units.max()) + 1

    def spoken(self, answer: float) -> str | float:
        """A class by its name, or a value on the scale."""
        return float(answer) if self.scale else self.classes[int(answer)]

    def labelled_table(self) -> pd.DataFrame:
        """The descriptors by clip, with the first side's label last, as Weka takes them."""
        truth = self.sides[0].truth
        table = pd.DataFrame(self.x, pd.Index(self.clips, name="clip"), self.names)
        return table.assign(
            label=truth if self.scale else pd.Categorical.from_codes(truth, self.classes)
        )

    @cached_property
    def folds(self) -> np.ndarray:
        """(repeats, clips). They do not depend on the order in which the groups were named."""
        truths = np.array([side.truth for side in sorted(self.sides, key=lambda s: s.name)])
        recipe = self.recipe
        if self.scale:
            strata = scale_strata(self.units, truths.mean(axis=0), folds=recipe.folds)
        else:
            strata = class_strata(self.units, len(self.classes) ** np.arange(len(truths)) @ truths)
        return assign_folds(
            self.units, strata, folds=recipe.folds, repeats=recipe.repeats, seed=recipe.seed
        )


def build_dataset(
    described: Described, votes: Votes, groups: Sequence[str | None], recipe: Recipe
) -> Dataset:
    """Keeps the clips that have descriptors and a label from every group, and notes the rest."""
    by_group = dict(votes_of(votes, group) for group in groups)
    said = dict.fromkeys(note for cast in by_group.values() for note in cast.notes)
    notes = [*said, *described.notes]
    scale = is_scale(votes, recipe)
    labels = pd.DataFrame(
        {name: label_clips(cast, recipe, scale=scale) for name, cast in by_group.items()}
    ).sort_index()
    labels = _usable(labels, by_group, described.descriptors, notes)
    group_by = _grouping(described.metadata, labels.index, recipe, notes)
    if not scale:
        labels = _learnable(
            labels, _codes(described.metadata, group_by, labels.index), group_by, notes
        )
    clips = labels.index
    units = _codes(described.metadata, group_by, clips)
    _check_size(labels, units, group_by, recipe, notes)
    given = set(labels.to_numpy().ravel())
    classes = [] if scale else [option for option in votes.scale.options if option in given]
    descriptors = _informative(described.descriptors.loc[clips], notes)
    performer = "performer" if group_by and "performer" in described.metadata else None
    return Dataset(
        clips=list(clips),
        names=list(descriptors),
        x=np.ascontiguousarray(descriptors, dtype=float),  # sums depend on the layout
        classes=classes,
        sides=[make_side(name, labels[name], by_group[name], classes, recipe) for name in labels],
        metadata=described.metadata.reindex(clips),
        group_by=group_by,
        units=units,
        performers=_codes(described.metadata, performer, clips) if performer else units,
        recipe=replace(recipe, task="scale" if scale else "classes"),
        notes=notes,
    )


def _leave_out(labels: pd.DataFrame, out: np.ndarray, why: str, notes: list[str]) -> pd.DataFrame:
    if out.any():
        notes.append(f"Left out {counted(out.sum(), 'clip')} {why}: {listed(labels.index[out])}.")
    return labels[~out]


def _usable(
    labels: pd.DataFrame, votes: dict[str, Votes], descriptors: pd.DataFrame, notes: list[str]
) -> pd.DataFrame:
    if not labels.index.isin(descriptors.index).any():
        raise EarpanelError(
            f"No clip has both votes and descriptors. The votes name {listed(labels.index)}; "
            f"the descriptors name {listed(descriptors.index)}."
        )
    measured = descriptors.index[descriptors.notna().any(axis=1)]
    labels = _leave_out(
        labels, ~labels.index.isin(measured), "with none of these descriptors", notes
    )
    for name, cast in votes.items():
        unheard = ~labels.index.isin(cast.clips)
        labels = _leave_out(labels, unheard, f"without a vote from {name}", notes)
        labels = _leave_out(labels, labels[name].isna().to_numpy(), f"on which {name} tied", notes)
    if len(labels) < FEWEST_CLIPS:
        raise EarpanelError(
            f"A model needs at least {FEWEST_CLIPS} clips with descriptors and labels, and dozens "
            f"to be of use; there are {len(labels)}. {' '.join(notes)}".strip()
        )
    return labels


def _grouping(
    metadata: pd.DataFrame, clips: pd.Index, recipe: Recipe, notes: list[str]
) -> str | None:
    known = [name for name in metadata if metadata[name].reindex(clips).notna().any()]
    column = recipe.group_by or ("performer" if "performer" in known else UNGROUPED)
    if column == UNGROUPED:
        return None
    if column not in known:
        choices = listed([*known, UNGROUPED], most=20)
        raise EarpanelError(f"The clips have no “{column}” to group by. Choose from {choices}.")
    if unknown := metadata[column].reindex(clips).isna().sum():
        notes.append(f"The {column} of {counted(unknown, 'clip')} is unknown; each stands alone.")
    return column


def _codes(metadata: pd.DataFrame, column: str | None, clips: pd.Index) -> np.ndarray:
    if column is None:
        return np.arange(len(clips))
    # “Ana” and “ANA” on different sides of a fold would be a leak.
    names = metadata[column].reindex(clips).map(folded, na_action="ignore")
    codes = pd.factorize(names)[0]
    unknown = codes < 0
    codes[unknown] = codes.max() + 1 + np.arange(unknown.sum())
    return codes


def _learnable(
    labels: pd.DataFrame, units: np.ndarray, group_by: str | None, notes: list[str]
) -> pd.DataFrame:
    """A class that one unit has alone can never be both learnt and tested."""
    unit_of, unit = pd.Series(units, labels.index), group_by or "clip"
    while True:
        before = len(labels)
        for name in labels:
            sizes = unit_of.groupby(labels[name]).nunique()
            if len(sizes) > MOST_CLASSES:
                raise EarpanelError(
                    f"The labels of {name} have {len(sizes)} classes; at most {MOST_CLASSES} "
                    "can be learnt."
                )
            if (sizes > 1).sum() < 2:
                found = [f"“{label}” for {counted(size, unit)}" for label, size in sizes.items()]
                raise EarpanelError(
                    f"The label from {name} is {' and '.join(found)}. A model needs two classes, "
                    f"each with at least 2 {unit}s: one to learn from and one to test on."
                )
            for label in sizes.index[sizes < 2]:
                why = f"that {name} calls “{label}”, a class with only one {unit}"
                labels = _leave_out(labels, (labels[name] == label).to_numpy(), why, notes)
        if len(labels) == before:
            return labels


def _check_size(
    labels: pd.DataFrame, units: np.ndarray, group_by: str | None, recipe: Recipe, notes: list[str]
) -> None:
    unit, count = group_by or "clip", int(units.max()) + 1
    if count < FEWEST_UNITS:
        raise EarpanelError(
            f"There {'is' if count == 1 else 'are'} only {counted(count, unit)}, and testing a "
            f"model on {unit}s that it never heard needs at least {FEWEST_UNITS}. Add more, or "
            "group by “none” for an optimistic figure."
        )
    if count <= recipe.folds:
        notes.append(
            f"With {counted(count, unit)}, each is left out in turn, and nothing is repeated."
        )
    for name, column in labels.items():
        if pd.api.types.is_float_dtype(column):
            if column.nunique() < 2:
                raise EarpanelError(
                    f"Every clip has the score {column.iloc[0]:g} from {name}. A model needs "
                    "clips that differ."
                )
            continue
        sizes = pd.Series(units, labels.index).groupby(column).nunique()
        if sizes.min() < recipe.folds < count:
            notes.append(
                f"Only {counted(sizes.min(), unit)} have the label “{sizes.idxmin()}” from {name}, "
                "so some folds lack it. Scores are taken over all folds together."
            )


def _informative(descriptors: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    varies = descriptors.max() > descriptors.min()
    if not varies.any():
        raise EarpanelError("Every descriptor is missing or the same for all clips.")
    if not varies.all():
        notes.append(
            f"Left out {counted((~varies).sum(), 'descriptor')} missing or the same for all clips: "
            f"{listed(descriptors.columns[~varies])}."
        )
    descriptors = descriptors.loc[:, varies]
    if gaps := descriptors.isna().any(axis=1).sum():
        notes.append(
            f"Some descriptors are missing for {counted(gaps, 'clip')}; models use the mean of "
            "their training clips instead."
        )
    return descriptors
