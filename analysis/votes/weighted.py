"""Our rater-aware consensus for categories.

It follows Li, Rubinstein and Cohn's EBCC (2019): clips of one true label are of several kinds, and
a rater has a way of answering for each kind. Raters who err together on unclear clips then do not
pass for independent witnesses. Their kinds start at random; ours start from how divided a clip's
votes are, so the result depends on no seed, order or name.
"""

import numpy as np
from scipy.special import digamma

from analysis.votes.confusions import Ballots, softmax
from analysis.votes.majority import vote_shares
from analysis.votes.table import Votes

_KINDS = 3
_STEPS = 10
# Prior weights, in votes or clips.
_RIGHT, _WRONG, _KIND, _UNCHOSEN = 4, 1, 0.1, 0.01


def weighted(votes: Votes) -> np.ndarray:
    """Each clip's probability of each option."""
    ballots, shares = Ballots(votes, kinds=_KINDS), vote_shares(votes)
    clips, options = shares.shape
    prior = np.tile(np.where(np.eye(options), _RIGHT, _WRONG), _KINDS)
    # The kinds are clear, mixed and doubtful: two more votes would both, once or never be the same.
    belief = np.hstack([shares**3, 2 * shares**2 * (1 - shares), shares * (1 - shares) ** 2])
    # The votes' own shares anchor the labels' frequencies, which could otherwise drift far.
    anchor = shares.sum(axis=0) + _UNCHOSEN
    for _ in range(_STEPS):
        found = belief.sum(axis=0).reshape(_KINDS, options)
        frequency = _expected_log(found + _KIND, axis=0) + digamma(found.sum(axis=0) + anchor)
        confusions = _expected_log(ballots.confusion_counts(belief) + prior, axis=1)
        scores = ballots.evidence(confusions) + frequency.ravel()
        belief = softmax(scores)
    return _calibrated(scores.reshape(clips, _KINDS, options), votes.votes_per_clip)


def _expected_log(counts: np.ndarray, *, axis: int) -> np.ndarray:
    """The mean logarithm of shares that follow a Dirichlet distribution along an axis."""
    return digamma(counts) - digamma(counts.sum(axis=axis, keepdims=True))


def _calibrated(scores: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Real raters share more errors than the kinds explain, so n votes weigh as √n independent
    ones. That changes no clip's label."""
    return softmax(np.logaddexp.reduce(scores, axis=1) / np.sqrt(votes)[:, None])
