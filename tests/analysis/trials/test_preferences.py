import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit

from analysis import experiments
from analysis.learning.recipe import Recipe
from analysis.trials import choice_model
from analysis.trials.design import make_sets
from analysis.trials.ranking import rank

TRUTH = np.linspace(-1.5, 1.5, 8)


def by_clip(votes, **options):
    return rank(votes, **options).table.set_index("clip").sort_index()


def duels(*pairs):
    """Each pair is a winner and a loser, judged by a rater of its own."""
    rows = [
        (clip, f"r{number}", label, 1)
        for number, pair in enumerate(pairs)
        for clip, label in zip(pair, ["chosen", "other"], strict=True)
    ]
    return pd.DataFrame(rows, columns=["clip", "rater", "label", "trial"])


def test_without_its_prior_it_is_logistic_regression(simulated_choices, monkeypatch):
    monkeypatch.setattr(choice_model, "PRIOR_SD", 300.0)
    votes = simulated_choices(TRUTH, raters=6)
    votes["rater"] += "/" + votes["trial"].astype(str)
    clips = pd.get_dummies(votes["clip"]).to_numpy(float)
    won = (votes["label"][::2] == "chosen").to_numpy(float)
    oracle = sm.Logit(won, (clips[::2] - clips[1::2])[:, 1:]).fit(disp=0)
    centre = (np.eye(8) - 1 / 8)[:, 1:]
    errors = np.sqrt((centre @ oracle.cov_params() @ centre.T).diagonal())

    table = by_clip(votes)
    assert table["score"].to_numpy() == pytest.approx(centre @ oracle.params, abs=1e-4)
    assert (table["high"] - table["score"]).to_numpy() == pytest.approx(1.96 * errors, abs=1e-3)


def test_best_worst_is_a_conditional_logit(simulated_choices, monkeypatch):
    monkeypatch.setattr(choice_model, "PRIOR_SD", 300.0)
    votes = simulated_choices(TRUTH, size=4, raters=4)
    clips, rest = pd.get_dummies(votes["clip"]).to_numpy(float)[:, 1:], votes["label"] != "best"
    trial = np.arange(len(votes)) // 4
    oracle = ConditionalLogit(
        np.concatenate([~rest, votes["label"][rest] == "worst"]).astype(int),
        np.vstack([clips, -clips[rest]]),
        groups=np.concatenate([trial, trial[rest] + 1000]),
    ).fit(method="newton")
    table = by_clip(votes)
    assert (table["score"] - table["score"].iloc[0]).iloc[1:].tolist() == pytest.approx(
        oracle.params, abs=1e-3
    )
    counted = votes["label"].map({"best": 1, "worst": -1, "other": 0}).groupby(votes["clip"]).mean()
    assert table["best_minus_worst"].tolist() == pytest.approx(counted.tolist())


@pytest.mark.parametrize(("size", "taste"), [(2, 0), (2, 0.8), (4, 0.8)])
def test_intervals_cover_what_a_vast_panel_would_give(simulated_choices, size, taste):
    truth = np.linspace(-1.5, 1.5, 12)
    sets = make_sets(range(12), size=size, seed=0)
    settings = {"size": size, "taste": taste, "sets": sets}
    target = by_clip(simulated_choices(truth, raters=200, seed=99, **settings))["score"]
    tables = [by_clip(simulated_choices(truth, raters=8, seed=s, **settings)) for s in range(20)]
    assert 0.9 <= np.mean([target.between(t["low"], t["high"]) for t in tables]) <= 0.99


def test_sampled_intervals_match_exact_ones(simulated_choices, monkeypatch):
    votes = simulated_choices(np.random.default_rng(0).normal(size=90), raters=2)
    exact = by_clip(votes)
    monkeypatch.setattr(choice_model, "_LARGEST_EXACT", 10)
    sampled = by_clip(votes)
    ratio = (sampled["high"] - sampled["low"]) / (exact["high"] - exact["low"])
    assert 0 < np.abs(ratio - 1).max() < 0.06


def test_a_clip_that_always_wins_has_a_finite_score():
    result = rank(duels(*["ab"] * 30))
    assert 1 < result.table["score"][0] < 4
    assert "Its interval lies above that of every other clip." in " ".join(result.sentences)


def test_one_trial_proves_nothing():
    assert "the lead is uncertain" in " ".join(rank(duels("ab")).sentences)


def test_equal_clips_share_a_rank_and_a_draw_is_half_a_win():
    assert rank(duels("ab", "bc", "ca")).table["rank"].tolist() == [1, 1, 1]
    table = rank(duels("ab").assign(label="same"), kind="ab").table
    assert (table["score"].tolist(), table["wins"].tolist()) == ([0, 0], [0.5, 0.5])


def test_unlinked_clips_are_scored_apart_and_it_is_said():
    result = rank(duels("ab", "ab", "cd"))
    assert result.table["part"].tolist() == [1, 1, 2, 2]
    assert result.table.groupby("part")["score"].sum().tolist() == pytest.approx([0, 0], abs=1e-5)
    assert "not connected" in " ".join(result.sentences)
    assert "not connected" in " ".join(result.as_votes().notes)


def test_the_order_of_rows_changes_nothing(simulated_choices):
    votes = simulated_choices(TRUTH, size=4, taste=0.5)
    pd.testing.assert_frame_equal(
        rank(votes).table, rank(votes.sample(frac=1, random_state=0)).table
    )


@pytest.mark.parametrize(("first", "words"), [(0, "which fits the 50%"), (1.5, "not the 50%")])
def test_a_leaning_to_the_first_position_is_noted(simulated_choices, first, words):
    assert words in " ".join(rank(simulated_choices(TRUTH, raters=8, first=first)).sentences)


@pytest.fixture(scope="module")
def two_groups(simulated_choices):
    truth = np.linspace(-2, 2, 24)
    experts = simulated_choices(truth, raters=3).assign(group="expert")
    return pd.concat([experts, simulated_choices(truth, seed=1).assign(group="volunteer")])


def test_groups_are_scored_apart_and_correlated(two_groups):
    result = rank(two_groups)
    scores = result.table.pivot(index="clip", columns="group", values="score")
    [agreement] = result.agreement
    assert scores["expert"].equals(by_clip(two_groups, group="expert")["score"])
    found, oracle = agreement.pearson, stats.pearsonr(*scores.to_numpy().T)
    assert found.value == pytest.approx(oracle.statistic)
    assert (found.low, found.high) == pytest.approx(oracle.confidence_interval())
    assert agreement.spearman == pytest.approx(stats.spearmanr(*scores.to_numpy().T)[0])
    assert "favour the same clips" in result.sentences[-1]
    assert json.loads(json.dumps(result.summary()))["agreement"][0]["clips"] == 24
    assert rank(two_groups, group="expert+volunteer").table["trials"].eq(80).all()


def test_agreement_counts_performers(two_groups):
    [agreement] = rank(two_groups.assign(performer=two_groups["clip"].str[1])).agreement
    assert (agreement.units, agreement.unit, agreement.pearson.low) == (3, "performer", None)
    in_fours = two_groups.assign(performer=two_groups["clip"].str[1:].astype(int) // 4)
    assert rank(in_fours).agreement[0].pearson.low < rank(two_groups).agreement[0].pearson.low


def test_scores_can_be_a_models_labels(two_groups):
    descriptors = pd.DataFrame({"clip": [f"c{n:02}" for n in range(24)], "skill": np.arange(24.0)})
    votes = rank(two_groups).as_votes()
    recipe = Recipe(descriptors=("skill",), folds=4, repeats=1)
    model, _ = experiments.train(descriptors, votes, group="expert", recipe=recipe)
    predicted = experiments.predict(model, descriptors)["value"]
    assert predicted.to_numpy() == pytest.approx(np.linspace(-2, 2, 24), abs=0.6)
