import numpy as np
import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.votes.consensus import consensus
from analysis.votes.selection import select_votes
from benchmarks.consensus import on_simulated, probabilities, read_set, scores
from benchmarks.simulated_votes import simulated_votes


@pytest.mark.parametrize("method", ["majority", "weighted", "dawid-skene"])
def test_a_tie_is_reported_as_a_tie(panel, method):
    result = consensus(panel({"p": "g", "q": "b"}), method=method)
    assert result.table["label"].isna().all()
    assert result.summary()["clips"][0]["tied_between"] == ["b", "g"]


def test_the_crowd_leaves_the_experts_out(panel):
    votes = panel({"e1": "b", "e2": "b", "v": "g"}, grouped=True)
    assert consensus(votes.crowd()).table["label"][0] == "g"
    assert consensus(votes.of("expert+volunteer")).table["label"][0] == "b"


@pytest.mark.parametrize(
    ("group", "left_out"),
    [("Expert panel", True), ("expertos", True), ("non-expert", False), ("expertise low", False)],
)
def test_experts_are_known_by_their_groups_first_word(group, left_out):
    frame = pd.DataFrame({"clip": "a", "rater": ["p", "q"], "group": [group, "lay"], "label": "g"})
    assert len(select_votes(frame).crowd()) == 2 - left_out


def test_weighted_sees_through_raters_who_guess():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=400)
    knows = random.random((400, 9)) < [0.8, 0.8, 0.7, 0, 0, 0, 0, 0, 0]
    labels = np.where(knows, truth[:, None], random.integers(3, size=(400, 9)))
    frame = pd.DataFrame(labels).stack().rename_axis(["clip", "rater"]).reset_index(name="label")
    truth = pd.Series(truth.astype(str), np.arange(400).astype(str))
    ours, plain = (scores(probabilities(frame, m), truth)[0] for m in ("weighted", "majority"))
    assert ours > 90 > 82 > plain


@pytest.mark.parametrize("crowd", ["30 labels", "20 unequal labels"])
def test_weighted_stays_accurate_and_calibrated_among_many_labels(crowd):
    _, lead, error = on_simulated(crowd, draws=2)
    assert lead > -1
    assert error < 12


def test_weighted_never_chooses_an_option_that_nobody_chose(panel):
    votes = panel({"p": "ggb", "q": "gbb", "r": "ggb"}, options=["u", "g", "b"])
    assert consensus(votes, method="weighted").table["label"].tolist() == ["g", "g", "b"]


def test_weighted_is_accurate_and_calibrated_on_real_crowds(real_data):
    sets = [read_set(folder) for folder in (real_data / "gold").iterdir()]
    ours, plain = (
        np.array([scores(probabilities(votes, method), truth) for votes, truth in sets])
        for method in ("weighted", "majority")
    )
    assert ours[:, 0].mean() >= 83.2
    assert (ours - plain)[:, 0].min() > -3
    assert ours[:, 1].mean() < 7


def test_the_corrected_mean_removes_the_raters_biases():
    truth = simulated_votes(300, 30, 4, kind="slider", noise=0, bias=0).groupby("clip")["label"]
    votes = select_votes(simulated_votes(300, 30, 4, kind="slider", noise=0.3, bias=1))
    plain, corrected = (consensus(votes, method=m).table for m in ("mean", "corrected-mean"))
    errors = [table["label"] - truth.mean() for table in (plain, corrected)]
    assert errors[1].std() < errors[0].std() / 2
    held = (errors[1] - errors[1].mean()).abs() < corrected["high"] - corrected["label"]
    assert 0.9 < held.mean() < 0.99


def test_unordered_labels_have_no_mean(panel):
    with pytest.raises(EarpanelError, match=r"no mean\. Take the majority\.$"):
        consensus(panel({"p": "gb"}), method="mean")
