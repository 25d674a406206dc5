import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.trials.stopped import first_votes
from analysis.trials.stopping import learn
from benchmarks.stopping import choice_trial, read_gold, simulated_panel, weighted_accuracy


@pytest.fixture(scope="module")
def rule():
    """Raters 0 to 4 are right nine times in ten, and 5 to 7 guess."""
    rng = np.random.default_rng(0)
    right = rng.random((300, 8)) < [0.9] * 5 + [0.5] * 3
    votes = [(clip, rater, (clip + ok) % 2) for (clip, rater), ok in np.ndenumerate(right)]
    return replace(learn(votes, options=2), bar=0.95)


def test_good_raters_settle_a_clip_and_guessers_do_not(rule):
    assert rule.settled([(0, 1), (1, 1), (2, 1)])
    assert rule.settled([(0, 1), (1, 1), (5, 0)])
    assert not rule.settled([(5, 1), (6, 1), (7, 1)])
    assert not rule.settled([(0, 1), (1, 1), (2, 0), (3, 0)])
    assert not rule.settled([(0, 1), (1, 1)])


def test_newcomers_count_as_usual_raters(rule):
    assert rule.settled([(name, 0) for name in "abcd"])
    assert not rule.settled([("a", 0), ("b", 0), ("c", 1)])


def test_nothing_is_settled_before_anything_is_known():
    agreeing = [(rater, 1) for rater in range(5)]
    assert not learn([], options=2).settled(agreeing)
    assert not learn([(clip, clip % 5, 1) for clip in range(99)], options=3).settled(agreeing)
    assert not learn([], span=(1, 5)).settled(agreeing)


@pytest.mark.parametrize("options", [2, 4])
def test_a_panel_that_guesses_settles_next_to_nothing(options):
    guesses = np.random.default_rng(0).integers(options, size=(400, 5))
    votes = [(*place, option) for place, option in np.ndenumerate(guesses)]
    assert len(learn(votes, options=options).settled_clips) < 20


def test_settled_means_are_as_near_the_truth_as_promised():
    rng = np.random.default_rng(0)
    truth = rng.uniform(20, 80, 1000)
    given = rng.normal(truth[:, None], 14, (1000, 12))
    rule = learn([(*place, x) for place, x in np.ndenumerate(given[:, :3])], span=(0, 100))
    ballots = [list(enumerate(row)) for row in given]
    stops = [next((n for n in range(12) if rule.settled(each[:n])), 12) for each in ballots]
    errors = [row[:n].mean() for row, n in zip(given, stops, strict=True)] - truth
    assert np.mean(np.abs(errors) <= 12.5) > 0.93
    assert 4 < np.mean(stops) < 6.5


def test_a_question_needs_options_or_a_span():
    with pytest.raises(EarpanelError, match="either two or more options"):
        learn([], span=(3, 3))


def test_half_the_votes_go_further_than_when_spread_evenly():
    panels = [simulated_panel(seed) for seed in range(6)]
    found = pd.DataFrame([choice_trial(*panel, seed=0) for panel in panels]).mean()
    evenly = [
        weighted_accuracy({clip: each[: 4 + clip % 2] for clip, each in votes.items()}, truth)
        for votes, truth in panels
    ]
    assert found["votes"] <= 4.5
    assert found["stopped"] > np.mean(evenly) + 0.01


def test_real_raters_reach_a_majority_of_nine_with_half_the_votes(real_data):
    found = choice_trial(*read_gold(real_data / "gold" / "tweet_sentiment"), seed=0)
    assert found["votes"] <= 4.5
    assert found["gain"] > 0


def test_a_higher_cap_buys_a_higher_bar():
    votes = [(clip, *b) for clip, ballots in simulated_panel(4)[0].items() for b in ballots[:3]]
    bars = [learn(votes, options=4, cap=cap).bar for cap in (8, 9, 99)]
    assert 0.8 <= bars[0] < bars[1] < bars[2] == pytest.approx(0.99)


def test_first_votes_are_each_clips_first_three_that_count():
    rows = [("a", rater, "good", "") for rater in "ppqrst"] + [("b", "t", "bad", "")]
    votes = pd.DataFrame(rows, columns=["clip", "rater", "label", "excluded"])
    votes.loc[2, "excluded"] = "too fast"
    assert first_votes(votes).index.tolist() == [0, 3, 4, 6]


def test_what_the_site_calls_for_a_rater_is_plain_python():
    modules = "from analysis.trials import background, design, kinds, questionnaire, stopping"
    code = f"import sys; {modules}; print('pandas' in sys.modules, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2
