"""Our rater-aware consensus for categories.

It follows Li, Rubinstein and Cohn's EBCC (2019): clips of one true label are of several kinds, and
a rater has a way of answering for each kind. Raters who err together on unclear clips then do not
pass for independent witnesses. Their kinds start at random; ours start from how divided a clip's
votes are, so the result depends on no seed, order or name.
"""

import numpy as np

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
    options = shares.shape[1]
    # The kinds are clear, mixed and doubtful: two more votes would both, once or never be the same.
    belief = np.hstack([shares**3, 2 * shares**2 * (1 - shares), shares * (1 - shares) ** 2])
    # The votes' own shares anchor the labels' frequencies, which could otherwise drift far.
    anchor = shares.sum(axis=0) + _UNCHOSEN
    for _ in range(_STEPS):
        found = belief.sum(axis=0).reshape(_KINDS, options)
        labels = _expected_log(found.sum(axis=0) + anchor, axis=0)
        frequency = labels + _expected_log(found + _KIND, axis=0)
        confusions = _log_confusions(ballots.confusion_counts(belief))
        belief = softmax(ballots.evidence(confusions) + frequency.ravel())
    # Real raters share more errors than the kinds explain, so n votes weigh as √n independent
    # ones. That calibrates the probabilities, and changes no clip's label.
    support = np.add.reduce(np.split(belief, _KINDS, axis=1))
    support **= 1 / np.sqrt(votes.votes_per_clip[:, None])
    return support / support.sum(axis=1, keepdims=True)


def _log_confusions(counts: np.ndarray) -> np.ndarray:
    """The mean logarithm of each rater's chance of choosing each option in each state.

    EBCC's prior gives every wrong option a weight of its own, so among 30 options it expects a
    rater to be right one time in eight, and a vote says little. Here the wrong options together
    never outweigh the right one, and share what they have (a Dirichlet tree).
    """
    from scipy.special import digamma

    options = counts.shape[1]
    right = np.tile(np.eye(options, dtype=bool), _KINDS)
    counts = counts + np.where(right, _RIGHT, _WRONG)
    surplus = (options - 1) * _WRONG - _RIGHT
    if surplus <= 0:
        return _expected_log(counts, axis=1)
    total = counts.sum(axis=1, keepdims=True)
    wrong = total - counts.sum(axis=1, keepdims=True, where=right)
    shrinkage = digamma(wrong - surplus) - digamma(wrong)
    return digamma(counts) - digamma(total - surplus) + ~right * shrinkage


def _expected_log(counts: np.ndarray, *, axis: int) -> np.ndarray:
    """The mean logarithm of shares that follow a Dirichlet distribution along an axis."""
    from scipy.special import digamma

    return digamma(counts) - digamma(counts.sum(axis=axis, keepdims=True))
