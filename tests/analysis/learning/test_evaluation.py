import numpy as np
import pytest
from scipy.stats import spearmanr
from statsmodels.api import OLS, add_constant

from analysis.errors import EarpanelError
from analysis.experiments import evaluate, explain
from analysis.learning.learners.registry import THESIS
from analysis.learning.recipe import Recipe
from analysis.votes.selection import select_votes
from tests.simulated_study import labelled, simulate, study

QUICK = Recipe(repeats=1)


def test_the_thesis_classifiers_all_learn_and_only_the_baseline_differs():
    recipe = Recipe(classifiers=["thesis", "baseline"], repeats=2)
    report = evaluate(*study(performers=100, each=1), group="expert", recipe=recipe)
    *learners, baseline = report.results
    assert [result["classifier"] for result in learners] == list(THESIS)
    assert all(result["accuracy"] > 0.8 and result["roc_auc"] > 0.85 for result in learners)
    assert (baseline["balanced_accuracy"], baseline["roc_auc"]) == (0.5, 0.5)
    assert "it differs from “baseline” significantly" in report.sentences[1]
    assert np.trace(learners[0]["confusion"]) / 100 == pytest.approx(learners[0]["accuracy"])


def test_a_mislabelled_clip_is_mistaken_and_a_split_one_is_contested():
    table, votes = simulate(each=1)
    best, worst = (table["clip"][row] for row in (table["pitch"].idxmax(), table["pitch"].idxmin()))
    votes.loc[votes["clip"] == best, "label"] = "bad"
    votes.loc[(votes["clip"] == worst) & (votes["group"] == "crowd"), "label"] = "good"
    report = evaluate(table, select_votes(votes), group="expert", recipe=QUICK)
    hard = {row["clip"]: (row["mistaken"], row["contested"]) for row in report.hard_clips}
    assert (hard[best], hard[worst]) == ((True, False), (False, True))


def test_with_no_group_named_the_experts_are_left_out():
    report = evaluate(*study(), recipe=QUICK)
    assert report.data["groups"] == ["crowd"]


@pytest.mark.parametrize("cuts", [(0,), (-0.5, 0.5)])
def test_ranking_and_wrapper_find_the_descriptor_that_matters(cuts):
    report = explain(*study(performers=60, each=1, cuts=cuts), group="expert")
    assert report.ranking[0]["descriptor"] == "pitch"
    assert [row["information_gain"] for row in report.ranking[1:]] == [0, 0, 0]
    assert [subset["descriptors"][0] for subset in report.subsets[1:]] == ["pitch", "pitch"]


def test_correlations_are_scipys_and_adjusted_r_squared_is_statsmodels():
    table, _ = simulate(performers=50, each=1)
    y = (table["pitch"] + 0.6 * table["tone"] + np.random.default_rng(5).normal(size=50)).round(1)
    report = explain(table, labelled(table, y))
    for row in report.ranking:
        expected = spearmanr(table[row["descriptor"]], y)
        assert (row["spearman"], row["p"]) == pytest.approx((expected.statistic, expected.pvalue))
    strong = [row["descriptor"] for row in report.ranking if abs(row["spearman"]) > 0.25]
    assert report.subsets[2]["descriptors"] == strong
    assert report.subsets[3]["descriptors"][:2] == ["pitch", "tone"]
    for subset in report.subsets:
        fitted = OLS(y, add_constant(table[subset["descriptors"]])).fit()
        assert subset["adjusted_r_squared"] == pytest.approx(fitted.rsquared_adj)


def test_repeating_each_performers_clips_does_not_make_a_correlation_surer():
    table, _ = simulate(performers=12, each=1)
    y = (table["pitch"] + table["tone"]).round(2)
    copies = table.loc[table.index.repeat(6)].assign(clip=[f"c{n}" for n in range(72)])
    once, often = (explain(t, labelled(t, y[t.index].to_numpy())) for t in (table, copies))
    assert often.ranking[0]["p"] == pytest.approx(once.ranking[0]["p"])


def refusal(table, labels, **recipe):
    with pytest.raises(EarpanelError) as caught:
        evaluate(table, labelled(table, labels), recipe=Recipe(**recipe))
    return str(caught.value)


def test_too_little_to_learn_from_says_what_is_needed():
    table, _ = simulate(performers=8)
    halves = np.repeat(["good", "bad"], 8)
    assert "at least 6 clips" in refusal(table[:5], halves[5:10])
    assert "needs two classes" in refusal(table, "good")
    assert "“bad” for 1 performer" in refusal(table, ["good"] * 14 + ["bad"] * 2)
    assert "only 2 performers" in refusal(table.assign(performer=[0, 1] * 8), halves)
    assert "no “song” to group by" in refusal(table, halves, group_by="song")
    assert "missing or the same" in refusal(table.assign(tone=1.0), halves, descriptors=["tone"])
    assert "no learner of classes" in refusal(table, halves, classifiers=["magic"])
    assert "no order" in refusal(table, halves, task="scale")


def test_few_performers_are_left_out_in_turn():
    table, _ = simulate(performers=4)
    report = evaluate(table, labelled(table, np.repeat(["good", "bad"], 4)))
    assert (report.data["folds"], report.data["repeats"]) == (4, 1)
    assert not report.headline[0]["better_than_chance"]
    assert "only a large effect can be shown" in report.sentences[-1]


def test_rare_classes_are_learnt_or_left_out_and_said():
    table, _ = simulate(each=1)
    labels = np.where(table["pitch"].rank() <= 3, "bad", "good").astype(object)
    labels[table["pitch"].idxmax()] = "superb"
    report = evaluate(table, labelled(table, labels), recipe=QUICK)
    assert report.data["classes"] == ["bad", "good"]
    assert report.results[0]["per_class"][0]["recall"] > 0.6
    notes = " ".join(report.notes)
    assert "“superb”, a class with only one performer" in notes
    assert "Only 3 performers have the label “bad”" in notes


def test_missing_descriptors_are_filled_or_left_out_and_said():
    table, votes = study()
    table.loc[:4, "tone"] = np.nan
    table.loc[9, ["pitch", "tone", "noise_1", "noise_2"]] = np.nan
    report = evaluate(table.assign(never=np.nan)[:-1], votes, group="expert", recipe=QUICK)
    assert (report.data["clips"], report.data["descriptors"]) == (58, 4)
    assert report.headline[0]["value"] > 0.8
    notes = " ".join(report.notes)
    assert "2 clips with none of these descriptors: “clip009”, “clip059”" in notes
    assert "missing for 5 clips" in notes
    assert "“never”" in notes
