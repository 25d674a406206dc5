"""The thesis's search for the best settings of its descriptors, corrected for the picking.

The best of thousands of cross-validated scores is too high. So the whole search is done again
without each fold, and each fold is predicted with the setting that won without it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from analysis.audio.contour import Contour
from analysis.descriptors.tuning import (
    DEFAULT_TUNING,
    TuningSettings,
    thesis_settings,
    tuning_names,
    tuning_under,
)
from analysis.errors import EarpanelError
from analysis.experiments import prepare
from analysis.files.clips import match_clips
from analysis.learning.dataset import Dataset
from analysis.learning.learners.registry import single_learner
from analysis.learning.outcome import baselines, judge, metadata_sentences
from analysis.learning.recipe import DEFAULT_RECIPE, Recipe
from analysis.learning.report import (
    Report,
    basis_sentences,
    headline_entry,
    preamble,
    score_cells,
    skill_words,
)
from analysis.learning.scoring import headline, score_record
from analysis.learning.screening import screen
from analysis.learning.selection import nested_predictions
from analysis.learning.significance import Difference
from analysis.learning.stages import stage
from analysis.learning.tables import table
from analysis.progress import Progress, unwatched
from analysis.votes.table import Votes
from analysis.votes.wording import p_text, with_interval

MOST_FOLDS = 20  # the work grows with their square


@dataclass(frozen=True, kw_only=True)
class Search(Report):
    winner: dict[str, Any]
    """Its `setting` number, and the fields of its `TuningSettings`."""
    corrected: dict[str, Any]
    uncorrected: dict[str, Any]
    thesis: dict[str, Any]
    """The scores of the thesis's own optimum."""
    skill: Difference
    gain: Difference
    """The corrected score minus that of the thesis's optimum."""
    baselines: dict[str, Any]


def search(
    contours: Mapping[str, Contour],
    votes: Votes,
    *,
    group: str | None = None,
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
    progress: Progress = unwatched,
) -> Search:
    if not 3 <= recipe.folds <= MOST_FOLDS:
        raise EarpanelError(f"The search takes 3 to {MOST_FOLDS} folds, not {recipe.folds}.")
    dataset = _dataset(contours, votes, group, clips, recipe, DEFAULT_TUNING)
    single_learner(recipe.classifiers, scale=dataset.scale)  # refused before the long work
    names = match_clips(dataset.clips, contours)
    measured = [contours[names[clip]] for clip in dataset.clips]
    columns, sets = distinct_columns(measured, stage(progress, 0, 0.7))
    return search_columns(dataset, columns, sets, stage(progress, 0.7, 1))


def search_columns(
    dataset: Dataset, columns: np.ndarray, sets: np.ndarray, progress: Progress = unwatched
) -> Search:
    """The part of the search that sees labels, on what `distinct_columns` gave for its clips."""
    name, learner = single_learner(dataset.recipe.classifiers, scale=dataset.scale)
    [side], settings = dataset.sides, thesis_settings()
    wide = replace(dataset, x=columns)
    merits, without_fold = screen(wide, sets, progress)
    # Of equals the thesis's own wins, then the one with more bins and fewer caps.
    usual = settings.index(DEFAULT_TUNING)
    preferred = np.append(usual, np.arange(len(settings))[::-1])
    best, *winners = preferred[np.vstack([merits, without_fold])[:, preferred].round(9).argmax(1)]
    corrected, uncorrected, thesis = (
        judge(wide, nested_predictions(wide, learner, [_used(sets[row]) for row in rows]), side)
        for rows in (winners, [best] * len(winners), [usual] * len(winners))
    )
    gain, yardsticks = corrected.minus(thesis), baselines(dataset, side)
    rows = {"winner, corrected": corrected, "winner, as picked": uncorrected}
    rows |= {"the thesis's setting": thesis, **yardsticks.named()}
    order = dict.fromkeys([best, *np.argsort(-merits, kind="stable")])
    return Search(
        experiment="search",
        **preamble(dataset, [name]),
        headline=[
            headline_entry(dataset, side.name, name, headline(corrected.scores), corrected.skill)
        ],
        sentences=[
            f"Of {len(settings):,} settings the best is number {best + 1}: "
            f"{_spoken(settings[best])}.",
            "Corrected for the picking, the search gives "
            f"{skill_words(dataset, headline(corrected.scores), corrected.skill)}.",
            *_gain_sentences(gain),
            *metadata_sentences(dataset, side, corrected, yardsticks),
            *basis_sentences(dataset),
        ],
        tables=[
            table(
                "scores", "Scores", ({"model": k} | score_cells(v.scores) for k, v in rows.items())
            ),
            table(
                "settings",
                "Every setting, the best first; an empty cap means all",
                (
                    {"setting": row + 1} | vars(settings[row]) | {"merit": merits[row]}
                    for row in order
                ),
            ),
        ],
        winner={"setting": best + 1} | asdict(settings[best]),
        corrected=score_record(corrected.scores),
        uncorrected=score_record(uncorrected.scores),
        thesis=score_record(thesis.scores),
        skill=corrected.skill,
        gain=gain,
        baselines=yardsticks.record(),
    )


def numbered_setting(number: int) -> TuningSettings:
    """The setting with this number in a search's table."""
    settings = thesis_settings()
    if not 1 <= number <= len(settings):
        raise EarpanelError(f"There is no setting {number}; they run from 1 to {len(settings)}.")
    return settings[number - 1]


def setting_table(
    contours: Mapping[str, Contour],
    votes: Votes,
    setting: TuningSettings,
    *,
    group: str | None = None,
    clips: pd.DataFrame | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
) -> pd.DataFrame:
    """One setting's descriptors by clip, with the label last, as Weka takes them."""
    return _dataset(contours, votes, group, clips, recipe, setting).labelled_table()


def _described(contours: Mapping[str, Contour], setting: TuningSettings) -> pd.DataFrame:
    rows = [tuning_under(contour, [setting])[0] for contour in contours.values()]
    return pd.DataFrame(rows, index=list(contours), columns=tuning_names(setting.bps))


def _dataset(
    contours: Mapping[str, Contour],
    votes: Votes,
    group: str | None,
    clips: pd.DataFrame | None,
    recipe: Recipe,
    setting: TuningSettings,
) -> Dataset:
    recipe = replace(recipe, descriptors=("tuning",), repeats=1)
    return prepare(_described(contours, setting), votes, [group], clips, recipe)


def distinct_columns(
    contours: Sequence[Contour], progress: Progress = unwatched
) -> tuple[np.ndarray, np.ndarray]:
    """Most settings share most of their columns. Gives each distinct column once, and for each
    setting the places of its own, padded with 0: the place of a column that is all missing."""
    settings = thesis_settings()
    places = {np.full(len(contours), np.nan).tobytes(): 0}
    sets = np.zeros((len(settings), len(tuning_names(max(s.bps for s in settings)))), dtype=int)
    done = 0
    for _, alike in groupby(settings, lambda setting: (setting.bps, setting.smoothing)):
        block = list(alike)
        for values in np.stack([tuning_under(contour, block) for contour in contours], axis=2):
            sets[done, : len(values)] = [
                places.setdefault(c.tobytes(), len(places)) for c in values
            ]
            done += 1
        progress(done, len(settings))
    return np.column_stack([np.frombuffer(column) for column in places]), sets


def _used(columns: np.ndarray) -> list[int]:
    return columns[columns > 0].tolist()


def _spoken(setting: TuningSettings) -> str:
    return (
        f"{setting.bps} bins a semitone, smoothing {'on' if setting.smoothing else 'off'}, "
        f"{setting.grid_peaks or 'all'} peaks for the grid, {setting.deviation_peaks or 'all'} "
        f"peaks and {setting.deviation_pits or 'all'} pits for the deviations, and weights "
        f"{'on' if setting.weights else 'off'}"
    )


def _gain_sentences(gain: Difference) -> list[str]:
    if gain.p is None or gain.value is None:
        return []
    better = "better" if gain.value > 0 else "worse"
    verdict = f"does {better} than" if gain.significant else "is not shown to differ from"
    return [
        f"That {verdict} the thesis's own setting: the difference is "
        f"{with_interval(gain.estimate)}, {p_text(gain.p)}."
    ]
