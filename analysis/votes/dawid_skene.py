"""Dawid and Skene's (1979) model as published: a confusion matrix a rater, fitted unsmoothed."""

import numpy as np

from analysis.votes.confusions import Ballots, softmax
from analysis.votes.majority import vote_shares
from analysis.votes.table import Votes

_MOST_STEPS = 500
_SETTLED = 1e-6
_NEVER = 1e-12


def dawid_skene(votes: Votes) -> np.ndarray:
    """Each clip's probability of each option, by expectation-maximisation from the vote shares."""
    ballots, truth = Ballots(votes), vote_shares(votes)
    chosen = truth.any(axis=0)
    for _ in range(_MOST_STEPS):
        counts = ballots.confusion_counts(truth) + _NEVER
        confusions = counts / counts.sum(axis=1, keepdims=True)
        prior = np.where(chosen, np.log(truth.mean(axis=0) + _NEVER), -np.inf)
        truth, before = softmax(prior + ballots.evidence(np.log(confusions))), truth
        if np.abs(truth - before).max() < _SETTLED:
            break
    return truth
