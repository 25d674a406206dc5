import json

import numpy as np
import pytest

from analysis import experiments, runs
from analysis.errors import EarpanelError
from analysis.learning.model import Model
from analysis.learning.recipe import Recipe
from analysis.plots.models import draw, figure_titles
from analysis.votes.regrouping import cut_scale
from analysis.votes.selection import select_votes
from tests.simulated_study import simulate, study

RECIPE = Recipe(repeats=2, folds=3, seed=7)


def stored(record):
    """As a database may give it back: with its keys in another order."""
    return json.loads(json.dumps(record, sort_keys=True, allow_nan=False))


@pytest.mark.parametrize("cuts", [(0,), None], ids=["classes", "scale"])
@pytest.mark.parametrize("name", ["compare", "evaluate", "explain"])
def test_a_stored_run_gives_what_the_direct_call_does_and_can_be_shown(name, cuts):
    table, votes = study(cuts=cuts)
    table.loc[3, "tone"] = np.nan
    clips = table[["clip", "performer"]].assign(room=["a", "b", None] * 20)
    table = table.drop(columns="performer").set_index("clip")
    groups = ["expert", "crowd"] if name == "compare" else ["crowd"]
    whose = {"groups": groups} if name == "compare" else {"group": "crowd"}
    direct = getattr(experiments, name)(table, votes, clips=clips, recipe=RECIPE, **whose)
    run = runs.record(name, votes, descriptors=table, groups=groups, clips=clips, recipe=RECIPE)
    steps = []
    result = stored(runs.perform(stored(run), lambda done, total: steps.append(done / total)))

    assert result == direct.to_dict()
    assert steps == sorted(steps)
    assert steps[-1] == 1
    for shown in result["tables"]:
        assert shown["meaning"]
        assert all(len(row) == len(shown["headings"]) for row in shown["rows"])
    assert all(draw(result, figure).axes for figure in figure_titles(result))


def test_the_results_own_recipe_repeats_it_and_another_seed_does_not():
    table, votes = study()
    run = runs.record("evaluate", votes, descriptors=table, recipe=RECIPE)
    result = runs.perform(run)
    assert runs.perform(run | {"recipe": result["recipe"]}) == result
    reseeded = runs.perform(run | {"recipe": result["recipe"] | {"seed": 8}})
    assert reseeded["predictions"] != result["predictions"]


def test_a_cut_scale_and_raters_who_share_a_name_survive_the_record():
    table, votes = simulate(cuts=None)
    votes = cut_scale(select_votes(votes.assign(rater=votes["rater"].str[-1])), "0")
    groups = ["expert", "crowd"]
    run = runs.record("compare", votes, descriptors=table, groups=groups, recipe=RECIPE)
    direct = experiments.compare(table, votes, groups=groups, recipe=RECIPE)
    assert runs.perform(stored(run)) == direct.to_dict()
    assert runs.raters_in(run) == set("01234")


def test_training_gives_a_model_that_can_be_stored():
    table, votes = study()
    result = runs.perform(runs.record("train", votes, descriptors=table, recipe=RECIPE))
    assert len(experiments.predict(Model.from_dict(stored(result)["model"]), table)) == 60


def test_a_run_that_cannot_work_is_refused_when_it_is_recorded():
    table, votes = study()
    with pytest.raises(EarpanelError, match="needs the clips' contours"):
        runs.record("search", votes, descriptors=table)
    with pytest.raises(EarpanelError, match="takes one group"):
        runs.record("train", votes, descriptors=table, groups=["expert", "crowd"])
