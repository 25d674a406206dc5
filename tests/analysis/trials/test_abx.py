import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from analysis.errors import EarpanelError
from analysis.trials.ranking import rank
from analysis.trials.shares import shares_of


def assert_exact(row, right, trials):
    assert row["p"] == pytest.approx(binomtest(right, trials, alternative="greater").pvalue)
    assert (row["low"], row["high"]) == pytest.approx(binomtest(right, trials).proportion_ci())


@pytest.mark.parametrize(("right", "trials"), [(0, 5), (8, 16), (12, 16), (14, 16), (1, 1)])
def test_one_rater_gets_the_exact_binomial_test(abx_votes, right, trials):
    result = rank(abx_votes({"ana": (right, trials)}))
    assert_exact(result.table.iloc[0], right, trials)
    assert_exact(result.details["Raters"].iloc[0], right, trials)
    assert result.table["told_apart"][0] == (right == 14)


def test_so_does_one_trial_from_each_rater(abx_votes):
    assert_exact(rank(abx_votes({n: (n < 17, 1) for n in range(20)})).table.iloc[0], 17, 20)


def test_one_keen_ear_does_not_speak_for_the_rest(abx_votes):
    result = rank(abx_votes({"keen": (100, 100), "a": (5, 10), "b": (4, 10), "c": (6, 10)}))
    assert result.table["p"][0] == pytest.approx(0.5)
    assert result.details["Raters"].query("told_apart")["rater"].tolist() == ["keen"]
    assert "does not show that raters in general" in " ".join(result.sentences)


def test_pairs_are_adjusted_for_their_number(abx_votes):
    votes = pd.concat(
        [abx_votes({"ana": (13, 16)}, pair) for pair in ("ab", "ac", "ad", "bc", "bd")]
    )
    table = rank(votes).table
    assert table["p_holm"].tolist() == pytest.approx((5 * table["p"]).tolist())
    assert (table["low"] > 0.5).all()
    assert not table["told_apart"].any()


def test_intervals_cover_when_raters_differ():
    rng = np.random.default_rng(0)
    hits = rng.random((600, 8, 12)) < rng.beta(3, 1, (600, 8, 1))
    study, rater, _ = (pd.Series(index.ravel()) for index in np.indices(hits.shape))
    table = shares_of(pd.Series(hits.ravel()), by=[study], rater=rater)
    assert 0.93 <= ((table["low"] <= 0.75) & (table["high"] >= 0.75)).mean() <= 0.99


def test_abx_gives_no_labels(abx_votes):
    with pytest.raises(EarpanelError, match="no scores"):
        rank(abx_votes({"ana": (1, 2)})).as_votes()
