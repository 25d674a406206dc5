from dataclasses import replace

import numpy as np
import pytest

from analysis import runs
from analysis.descriptors.tuning import TuningSettings, tuning
from analysis.errors import EarpanelError
from analysis.experiments import prepare
from analysis.learning.recipe import Recipe
from analysis.learning.screening import screen
from analysis.parameter_search import numbered_setting, search_columns
from analysis.plots.models import draw
from analysis.progress import unwatched
from analysis.votes.selection import select_votes
from tests.simulated_study import labelled, simulate
from tests.sung_contours import choir

CONTOURS, VOTES = choir()
RUN = runs.record("search", select_votes(VOTES), contours=CONTOURS, recipe=Recipe(folds=4))


def noise(seed):
    """Labels, and 5,488 sets of columns that have nothing to do with them."""
    random = np.random.default_rng(seed)
    table, _ = simulate(performers=40, each=1)
    votes = labelled(table, ["good", "bad"] * 20)
    dataset = prepare(table, votes, [None], None, Recipe(folds=4, repeats=1))
    return dataset, random.normal(size=(40, 200)), random.integers(1, 200, size=(5488, 3))


def test_the_search_tells_singers_in_tune_from_the_rest():
    result = runs.perform(RUN)
    assert result["corrected"]["balanced_accuracy"] > 0.85
    settings = result["tables"][1]
    assert sorted(row[0] for row in settings["rows"]) == list(range(1, 5489))
    winner = result["winner"]
    assert numbered_setting(winner.pop("setting")) == TuningSettings(**winner)
    assert draw(result, "scores").axes


def test_on_noise_only_the_corrected_score_stays_at_chance():
    reports = [search_columns(*noise(seed)) for seed in range(5)]
    assert np.mean([report.uncorrected["balanced_accuracy"] for report in reports]) > 0.72
    assert np.mean([report.corrected["balanced_accuracy"] for report in reports]) < 0.6


def test_a_fold_has_no_say_in_the_setting_that_predicts_it():
    dataset, columns, sets = noise(0)
    wide = replace(dataset, x=columns)
    before = screen(wide, sets[:50], unwatched)[1]
    columns[wide.folds[0] == 2] *= -7
    after = screen(wide, sets[:50], unwatched)[1]
    assert after[2] == pytest.approx(before[2])
    assert after[1] != pytest.approx(before[1])


def test_any_settings_table_holds_its_descriptors_and_then_the_label():
    table = runs.searched_table(RUN, 100)
    measured = tuning(CONTOURS["take01"], numbered_setting(100))
    assert table.loc["take01"].to_dict() == {n: measured[n] for n in table if n != "label"} | {
        "label": "bad"
    }
    assert list(table)[-1] == "label"
    with pytest.raises(EarpanelError, match="1 to 5488"):
        runs.searched_table(RUN, 0)
