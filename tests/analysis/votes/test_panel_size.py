from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.votes.panel_size import panel_curve
from analysis.votes.selection import select_votes
from benchmarks.simulated_votes import simulated_votes


def majority(labels):
    counts = np.bincount(labels, minlength=6)
    return (counts == counts.max()) / (counts == counts.max()).sum()


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_the_curve_is_that_of_trying_every_panel_against_every_held_out_expert(level):
    frame = simulated_votes(12, 9, experts=3, noise=1.5)
    labels = frame.pivot(index="clip", columns="rater", values="label").to_numpy()

    def score(panels_of):
        cases = [
            (np.array(members), np.delete(row[:3], expert))
            for row in labels
            for expert in range(3)
            for members in panels_of(row, expert)
        ]
        if level == "nominal":
            return np.mean([majority(members) @ majority(others) for members, others in cases])
        return np.corrcoef(np.array([(a.mean(), b.mean()) for a, b in cases]).T)[0, 1]

    result = panel_curve(select_votes(frame, level=level))
    expected = [score(lambda row, _, k=size: combinations(row[3:], k)) for size in range(1, 7)]
    assert result.curve["agreement"].tolist() == pytest.approx(expected)
    assert result.expert.value == pytest.approx(score(lambda row, expert: [[row[expert]]]))


def test_it_takes_four_volunteers_who_each_have_three_and_a_half_times_an_experts_variance():
    random = np.random.default_rng(1)
    frame = simulated_votes(1500, 15, kind="slider", experts=3, noise=0, bias=0)
    frame["label"] += random.normal(0, np.where(frame["group"] == "expert", 5, 5 * 3.5**0.5))
    result = panel_curve(select_votes(frame))
    assert result.matches_at == 4
    assert result.short_until < 4 <= result.ahead_from


def test_a_lone_expert_is_scored_by_their_own_repeats_and_labelled_so():
    frame = simulated_votes(20, 4, kind="choice", experts=1)
    alone = panel_curve(select_votes(frame))
    assert (alone.benchmark, alone.expert.value, alone.matches_at) == (None, None, None)
    first = frame[frame["group"] == "expert"].head(8)
    again = first.assign(label=["other", "other", *first["label"][2:]])
    result = panel_curve(select_votes(pd.concat([frame, again])))
    assert (result.benchmark, result.expert.value) == ("own repeats", 0.75)
    assert "their own repeats" in result.sentences[1]


def test_every_size_is_measured_on_the_same_clips(panel):
    answers = {"e": "gbgbgbgbgb", "v": "gbgbgbgbgg", "w": "gbgbgbgbg."}
    result = panel_curve(panel(answers, grouped=True))
    assert (result.clips, result.curve["agreement"].tolist()) == (9, [1, 1])


def test_the_crowd_may_not_hold_the_experts(panel):
    with pytest.raises(EarpanelError, match="leave the experts out"):
        panel_curve(panel({"e": "gb", "v": "gb"}, grouped=True), crowd="expert+volunteer")


def test_three_clips_cannot_show_that_a_panel_falls_short(panel):
    answers = {"e1": "acb", "e2": "acb", "p": "abb", "q": "bbc", "r": "cab"}
    assert panel_curve(panel(answers, grouped=True)).short_until is None
