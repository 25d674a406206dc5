import numpy as np
import pandas as pd
import pytest

from analysis.trials.design import make_sets
from analysis.trials.kinds import labels_for

COLUMNS = ["clip", "rater", "label", "trial", "position"]


@pytest.fixture(scope="session")
def simulated_choices():
    """Votes of simulated raters who each answer every set, with tastes of their own."""

    def simulate(truth, *, size=2, raters=5, seed=0, taste=0.0, first=0.0, sets=None):
        rng, rows = np.random.default_rng(seed), []
        sets = sets or make_sets(range(len(truth)), size=size, seed=0)
        for rater in range(raters):
            liking = truth + rng.normal(0, taste, len(truth))
            for trial, members in enumerate(sets):
                shown = rng.permutation(members)
                appeal = liking[shown] + first * (np.arange(size) == 0)
                best = np.argmax(appeal + rng.gumbel(size=size))
                dislike = np.where(np.arange(size) == best, -np.inf, rng.gumbel(size=size) - appeal)
                kind = "ab" if size == 2 else "best-worst"
                labels = labels_for(kind, size, chosen=best + 1, worst=dislike.argmax() + 1)
                for seat, clip in enumerate(shown):
                    rows.append((f"c{clip:02}", f"r{rater}", labels[seat], trial, seat + 1))
        return pd.DataFrame(rows, columns=COLUMNS)

    return simulate


@pytest.fixture(scope="session")
def abx_votes():
    """Votes from each rater's (right answers, trials) on one pair."""

    def build(results, pair=("codec", "original")):
        rows = []
        for rater, (right, trials) in results.items():
            for trial in range(trials):
                x = trial % 2
                labels = labels_for("abx", 3, chosen=1 + (x if trial < right else 1 - x))
                for seat, clip in enumerate([*pair, pair[x]]):
                    rows.append((clip, rater, labels[seat], f"{pair}{trial}", seat + 1))
        return pd.DataFrame(rows, columns=COLUMNS)

    return build


@pytest.fixture
def mushra_votes():
    """Eight simulated listeners, who all pass the screening, on seven items."""
    rng, rows = np.random.default_rng(0), []
    levels = {"reference": 100, "opus": 75, "mp3": 60, "anchor70": 45, "anchor35": 20}
    for rater in range(8):
        leaning = rng.normal(0, 5)
        for item in range(7):
            for condition, level in levels.items():
                label = 100 if level == 100 else round(level + leaning + rng.normal(0, 4))
                rows.append((f"song{item}/{condition}", f"r{rater}", label))
    return pd.DataFrame(rows, columns=["clip", "rater", "label"])
