"""An experiment with all that it depends on, as plain JSON, so that it can be run at any time.

`record` takes the snapshot and `perform` runs it. The first run and every repeat therefore start
from the same text, whatever has happened to the study since.
"""

import base64
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis import experiments
from analysis.audio.contour import Contour
from analysis.descriptor_table import by_clip
from analysis.descriptors.catalogue import METHOD_VERSION
from analysis.errors import EarpanelError, listed
from analysis.files.plain import plain
from analysis.learning.recipe import DEFAULT_RECIPE, Recipe
from analysis.learning.report import Report
from analysis.parameter_search import numbered_setting, search, setting_table
from analysis.progress import Progress, unwatched
from analysis.votes.selection import select_votes
from analysis.votes.table import Votes

FORMAT = "earpanel-run-1"
EXPERIMENTS = {
    "compare": "Train on each of two groups, and test both models against both",
    "evaluate": "Cross-validate classifiers on one group's labels",
    "explain": "Rank the descriptors, and test subsets of them",
    "train": "Train a model for the advisor",
    "search": "Search the settings of the tuning descriptors",
}

_ON_DESCRIPTORS: dict[str, Callable[..., Report]] = {
    "compare": experiments.compare,
    "evaluate": experiments.evaluate,
    "explain": experiments.explain,
}

Record = dict[str, Any]


def record(
    experiment: str,
    votes: Votes,
    *,
    descriptors: pd.DataFrame | None = None,
    contours: Mapping[str, Contour] | None = None,
    groups: Sequence[str] = (),
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
) -> Record:
    """`search` takes `contours`, and the others `descriptors`. `compare` takes two `groups`; the
    others take one, or none for the crowd. `votes` are those of all groups."""
    if experiment not in EXPERIMENTS:
        raise EarpanelError(f"There is no experiment “{experiment}”, only {listed(EXPERIMENTS)}.")
    if experiment != "compare" and len(groups) > 1:
        raise EarpanelError(f"“{experiment}” takes one group, not {listed(groups)}.")
    if (contours if experiment == "search" else descriptors) is None:
        needed = "contours" if experiment == "search" else "descriptors"
        raise EarpanelError(f"“{experiment}” needs the clips' {needed}.")
    written = np.array(votes.written_names, dtype=object)
    return plain(
        {
            "format": FORMAT,
            "experiment": experiment,
            "groups": groups,
            "recipe": recipe.to_dict(),
            "descriptor_version": METHOD_VERSION,
            "votes": _columns(votes.frame().assign(rater=written[votes.rater])),
            "raters": sorted(set(written)),
            "options": votes.scale.options,
            "level": votes.scale.level,
            "notes": votes.notes,
            "descriptors": None if descriptors is None else _clip_columns(descriptors),
            "clips": None if clips is None else _clip_columns(clips),
            "contours": [_packed(clip, contour) for clip, contour in (contours or {}).items()],
        }
    )


def perform(run: Record, progress: Progress = unwatched) -> Record:
    """The report's `to_dict()`. That of `train` also has the model's, under `model`."""
    if run.get("format") != FORMAT:
        raise EarpanelError("This is not the record of a run that this version can repeat.")
    votes = _votes(run)
    settings: dict[str, Any] = _settings(run) | {"progress": progress}
    if run["experiment"] == "search":
        return search(_contours(run), votes, **settings).to_dict()
    descriptors = _frame(run["descriptors"])
    if run["experiment"] == "train":
        model, report = experiments.train(descriptors, votes, **settings)
        # An old run's model must not pass for one of today's descriptors.
        model = replace(model, versions=dict.fromkeys(model.versions, run["descriptor_version"]))
        return report.to_dict() | {"model": model.to_dict()}
    return _ON_DESCRIPTORS[run["experiment"]](descriptors, votes, **settings).to_dict()


def raters_in(run: Record) -> set[str]:
    """Those whose votes the record holds, by the names that the vote table gave them."""
    return set(run["raters"])


def searched_table(run: Record, setting: int) -> pd.DataFrame:
    """The descriptors and labels under one of a search's numbered settings, for an ARFF file."""
    return setting_table(_contours(run), _votes(run), numbered_setting(setting), **_settings(run))


def _settings(run: Record) -> dict[str, Any]:
    groups = run["groups"]
    whose = {"groups": groups} if run["experiment"] == "compare" else {"group": [*groups, None][0]}
    clips = run["clips"] and _frame(run["clips"])
    return whose | {"clips": clips, "recipe": Recipe.from_dict(run["recipe"])}


def _votes(run: Record) -> Votes:
    votes = select_votes(
        _frame(run["votes"]), options=run["options"], level=run["level"], duplicates="all"
    )
    return replace(votes, notes=tuple(run["notes"]))


def _contours(run: Record) -> dict[str, Contour]:
    return {
        clip: Contour(np.frombuffer(zlib.decompress(base64.b64decode(hz)), "<f8"), step)
        for clip, step, hz in run["contours"]
    }


def _packed(clip: str, contour: Contour) -> list[Any]:
    hz = zlib.compress(contour.hz.astype("<f8").tobytes(), 1)
    return [clip, contour.step, base64.b64encode(hz).decode()]


def _columns(table: pd.DataFrame) -> list[list[Any]]:
    """Pairs of a name and its values, since a database need not keep the order of keys."""
    return [[name, column.tolist()] for name, column in table.items()]


def _clip_columns(table: pd.DataFrame) -> list[list[Any]]:
    return _columns(by_clip(table).reset_index(names="clip"))


def _frame(columns: list[list[Any]]) -> pd.DataFrame:
    return pd.DataFrame(dict(columns))
