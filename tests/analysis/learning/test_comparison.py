import json

import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.experiments import compare, evaluate
from analysis.learning.recipe import Recipe
from analysis.votes.reading import read_votes
from analysis.votes.selection import select_votes
from tests.simulated_study import labelled, simulate, study

QUICK = Recipe(repeats=1)
GROUPS = ["expert", "crowd"]


@pytest.mark.parametrize("cuts", [(0,), (-0.5, 0.5), None], ids=["two", "three", "scale"])
def test_groups_that_hear_different_things_are_told_apart(cuts):
    table, votes = study(performers=90, each=1, cuts=cuts, crowd_hears="tone")
    report = compare(table, votes, groups=GROUPS, recipe=QUICK)
    metric = report.data["metric"]
    assert report.matrix["expert"]["expert"][metric] > 0.8
    assert report.matrix["crowd"]["expert"][metric] < 0.62
    assert report.difference["significant"]
    assert report.difference["low"] > 0
    assert "the model trained on expert labels does better" in report.sentences[2]
    for side, trait in enumerate(["pitch", "tone"]):
        leaned_on = max(report.reliance, key=lambda row: abs(row["effects"][side]))
        assert leaned_on["descriptor"] == trait
    assert len(report.disagreements) > 20
    json.dumps(report.to_dict(), allow_nan=False)


def test_groups_that_hear_the_same_are_not_told_apart():
    report = compare(*study(), groups=GROUPS, recipe=QUICK)
    assert not any(difference["significant"] for difference in report.differences)
    assert report.difference["low"] < 0 < report.difference["high"]
    assert "neither model is shown to be better" in report.sentences[2]
    assert report.independent
    assert report.baselines["expert"]["no_skill"]["balanced_accuracy"] == 0.5
    ceilings = [report.ceiling[group]["balanced_accuracy"] for group in GROUPS]
    assert ceilings[0] > ceilings[1] > 0.6


def test_naming_the_groups_the_other_way_round_changes_no_score():
    forward, backward = (
        compare(*study(), groups=groups, recipe=QUICK) for groups in (GROUPS, GROUPS[::-1])
    )
    assert forward.matrix == backward.matrix
    assert forward.differences[1]["value"] == -backward.difference["value"]


def test_the_order_of_rows_changes_nothing():
    table, votes = simulate()
    reports = [
        compare(rows, select_votes(cast), groups=GROUPS, recipe=QUICK).to_dict()
        for rows, cast in ((table, votes), (table[::-1], votes.sample(frac=1, random_state=0)))
    ]
    assert reports[0] == reports[1]


def test_more_votes_a_clip_make_a_better_model():
    table, votes = study(performers=12, each=1, cuts=None)
    curve = compare(table, votes, groups=GROUPS, recipe=QUICK).curve
    crowd = {point["votes"]: point["value"] for point in curve if point["trained_on"] == "crowd"}
    assert list(crowd) == [1, 3, 5]
    assert crowd[1] < crowd[5]


def test_a_pool_that_holds_the_experts_is_not_independent():
    report = compare(*study(), groups=["expert", "expert+crowd"], recipe=QUICK)
    assert not report.independent
    assert "share 3 raters" in report.sentences[-1]


def test_both_models_use_only_the_clips_that_both_groups_decided():
    table, votes = simulate()
    votes = votes[~((votes["group"] == "crowd") & (votes["clip"] == "clip000"))]
    votes = votes[~((votes["rater"] == "expert2") & (votes["clip"] == "clip001"))]
    votes.loc[(votes["clip"] == "clip001") & (votes["group"] == "expert"), "label"] = [
        "bad",
        "good",
    ]
    report = compare(table, select_votes(votes), groups=GROUPS, recipe=QUICK)
    assert report.data["clips"] == 58
    assert "Left out 1 clip on which expert tied: “clip001”." in report.notes
    assert "Left out 1 clip without a vote from crowd: “clip000”." in report.notes


@pytest.mark.parametrize("labels", ["weighted", "soft"])
@pytest.mark.parametrize("cuts", [(0,), None], ids=["classes", "scale"])
def test_every_kind_of_label_can_be_learnt(labels, cuts):
    recipe = Recipe(repeats=1, labels=labels)
    report = compare(*study(cuts=cuts), groups=GROUPS, recipe=recipe)
    assert all(entry["better_than_chance"] for entry in report.headline)


def test_soft_labels_make_a_less_certain_model():
    def certainty(labels):
        report = evaluate(*study(), group="crowd", recipe=Recipe(repeats=1, labels=labels))
        return sum(row["probability"] for row in report.predictions)

    assert certainty("soft") < certainty("majority")


@pytest.mark.parametrize("groups", [["expert"], ["expert", "Expert"], [*GROUPS, "expert0"]])
def test_a_comparison_needs_two_groups(groups):
    with pytest.raises(EarpanelError, match="two different groups"):
        compare(*study(), groups=groups)


def test_ten_real_singers_show_no_difference_between_experts_and_panel(real_data):
    from analysis.descriptors.batch import describe_files

    singing = real_data / "singing"
    takes = sorted((singing / "audio").glob("*_[03].flac"))
    table = describe_files(*takes, clips=singing / "clips.csv", sets=["intonation"], jobs=1).table
    votes = select_votes(read_votes(singing / "votes.csv"))
    report = compare(table, votes, groups=["expert", "panel"])
    assert (report.data["group_by"], report.data["units"]) == ("performer", 10)
    assert not any(difference["significant"] for difference in report.differences)


@pytest.mark.parametrize("performers", [8, 12, 16, 24])
def test_a_differences_interval_agrees_with_its_test(performers):
    table, votes = study(performers=performers, cuts=None, crowd_hears="tone")
    for found in compare(table, votes, groups=GROUPS, recipe=QUICK).differences:
        assert found["significant"] == (found["p"] < 0.05) == (found["low"] * found["high"] > 0)


def test_the_human_figure_counts_the_clips_on_which_the_other_raters_tie():
    table = simulate(performers=8, each=1)[0]
    answers = {"p": "ggggbbbb", "q": "ggggbbbb", "r": "ggbbbbgg"}
    votes = pd.concat(table[["clip"]].assign(rater=r, label=list(a)) for r, a in answers.items())
    ceiling = evaluate(table, select_votes(votes), recipe=QUICK).ceiling
    # A unanimous clip has three right votes; a split one has a wrong vote and two half right.
    assert ceiling["accuracy"] == pytest.approx((4 * 3 + 4 * 1) / 24)


def test_a_raters_own_repeats_are_not_other_raters():
    table = simulate(performers=8, each=1)[0]
    once = labelled(table, list("ggggbbbb")).frame()
    votes = select_votes(pd.concat([once, once]), duplicates="all")
    assert "reason" in evaluate(table, votes, recipe=QUICK).ceiling


def test_groups_that_list_the_same_name_are_not_independent():
    table, votes = simulate()
    votes = select_votes(votes.replace({"rater": {"crowd0": "expert0"}}))
    assert not compare(table, votes, groups=GROUPS, recipe=QUICK).independent
