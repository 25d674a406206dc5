import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from analysis.votes.raters import rater_report
from analysis.votes.selection import select_votes
from benchmarks.simulated_votes import simulated_votes


def test_a_rater_is_compared_with_the_others_alone():
    frame = simulated_votes(30, 5, kind="slider").sample(frac=0.8, random_state=0)
    labels = frame.pivot(index="clip", columns="rater", values="label")
    for rater, row in rater_report(select_votes(frame)).raters.iterrows():
        own, others = labels[rater], labels.drop(columns=rater).mean(axis=1)
        assert row["agreement"] == pytest.approx(own.corr(others))
        assert row["strictness"] == pytest.approx((others - own).mean())


def test_kappa_is_that_of_the_raters_votes_against_each_other_vote():
    frame = simulated_votes(30, 4)
    pairs = frame[frame["rater"] == 0].merge(frame[frame["rater"] != 0], on="clip")
    table = np.bincount(pairs["label_x"] * 6 + pairs["label_y"], minlength=36).reshape(6, 6)
    row = rater_report(select_votes(frame, level="nominal")).raters.iloc[0]
    assert row["agreement"] == pytest.approx(cohens_kappa(table).kappa)
    assert row["same_as_others"] == pytest.approx(table.trace() / table.sum())


@pytest.mark.parametrize("kind", ["choice", "scale"])
def test_careless_raters_are_flagged_and_careful_ones_are_not(kind):
    frame = simulated_votes(150, 20, kind=kind, noise=0.6).assign(seconds=9.0)
    of = [frame["rater"] == rater for rater in range(4)]
    frame.loc[of[0], "label"] = frame["label"][0]
    frame.loc[of[1], "label"] = np.random.default_rng(0).choice(frame["label"].unique(), 150)
    steps = sorted(frame["label"].unique())
    frame.loc[of[2], "label"] = frame["label"].map(dict(zip(steps, steps[::-1], strict=True)))
    frame.loc[of[3], "seconds"] = 1.0
    flagged = rater_report(select_votes(frame)).flagged
    assert flagged == {"0": ["constant"], "1": ["random"], "2": ["contrary"], "3": ["hasty"]}


def test_one_answer_throughout_is_no_fault_where_everyone_gives_it(panel):
    assert not rater_report(panel({"p": "g" * 40, "q": "g" * 39 + "b", "r": "g" * 40})).flagged


def test_repeats_gold_answers_and_pace():
    frame = pd.DataFrame(
        [
            ("a", 1, "rating", "", 4),
            ("b", 4, "rating", "", 8),
            ("a", 1, "repeat", "", 1),
            ("b", 1, "repeat", "", 1),
            ("g", 5, "gold", 5, 1),
            ("h", 2, "gold", 1, 1),
            ("t", 2, "training", 1, 1),
        ],
        columns=["clip", "label", "purpose", "gold", "seconds"],
    ).assign(rater="p")
    row = rater_report(select_votes(frame)).raters.iloc[0]
    assert row[["votes", "repeats", "consistency", "repeat_gap"]].tolist() == [2, 2, 0.5, 1.5]
    assert row[["gold", "gold_accuracy", "gold_gap", "seconds"]].tolist() == [2, 0.5, 0.5, 6]


def test_nobody_is_called_strict_where_the_labels_do_not_say_which_is_harsh(panel):
    table = rater_report(panel({"p": "xxxy", "q": "xyyy"})).tables()["raters"].frame
    assert "strictness" not in table
    assert table["leaning"].tolist() == [0.5, -0.5]
