"""One number a clip, for sorting clips and for plotting one side against another."""

import numpy as np
import pandas as pd

from analysis.votes.averages import means
from analysis.votes.majority import vote_counts
from analysis.votes.table import Votes


def disagreement(votes: Votes) -> pd.Series:
    """The share of votes against the commonest answer; on a scale, their standard deviation."""
    if votes.scale.ordered:
        deviations = votes.value - means(votes)[0][votes.clip]
        spread = np.sqrt(np.bincount(votes.clip, deviations**2) / votes.votes_per_clip)
    else:
        spread = 1 - vote_counts(votes).max(axis=1) / votes.votes_per_clip
    return pd.Series(spread, index=votes.clips)


def positions(votes: Votes) -> pd.Series:
    """From 0 to 1: a clip's mean along a scale, or its share of votes for the first option."""
    if not votes.scale.ordered:
        return pd.Series(vote_counts(votes)[:, 0] / votes.votes_per_clip, index=votes.clips)
    values = votes.scale.values
    return pd.Series((means(votes)[0] - values.min()) / (np.ptp(values) or 1), index=votes.clips)
