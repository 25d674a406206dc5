"""Our rater-aware consensus for categories."""

import numpy as np

from analysis.votes.confusions import Ballots, softmax
from analysis.votes.majority import vote_shares
from analysis.votes.table import Votes


def weighted(votes: Votes) -> np.ndarray:
    """Each clip's probability of each option."""
    ballots, shares = Ballots(votes), vote_shares(votes)
    truth = shares
    for _ in range(5):
        counts = ballots.confusion_counts(truth)
        pooled = counts.sum(axis=0) + 1
        counts += 5 * pooled / pooled.sum(axis=0)
        confusions = counts / counts.sum(axis=1, keepdims=True)
        truth = softmax(np.log(truth.sum(axis=0) + 1) + ballots.evidence(np.log(confusions)))
    return (truth + shares) / 2
