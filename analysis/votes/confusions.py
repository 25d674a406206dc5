"""The two steps that rater-aware models of categories share, in time that follows the votes."""

import numpy as np

from analysis.errors import EarpanelError
from analysis.votes.table import Votes

_MOST_STATES = 20_000_000


class Ballots:
    """A sparse matrix of clips by (rater, option chosen).

    A rater's confusion matrix is indexed [rater, option chosen, state]. A clip's state is its true
    option, in each of the `kinds` that a model tells apart.
    """

    def __init__(self, votes: Votes, *, kinds: int = 1) -> None:
        from scipy.sparse import csr_array

        self.raters, self.options = len(votes.raters), len(votes.scale.options)
        if max(self.raters * self.options, len(votes.clips)) * self.options * kinds > _MOST_STATES:
            raise EarpanelError(
                f"{self.options:,} different labels are too many to learn how each of "
                f"{self.raters:,} raters confuses them. Take the majority or the mean."
            )
        starts = np.concatenate([[0], np.cumsum(votes.votes_per_clip)])
        self._by_clip = csr_array(
            (np.ones(len(votes)), votes.rater * self.options + votes.code, starts),
            shape=(len(votes.clips), self.raters * self.options),
        )
        self._by_rater = self._by_clip.T

    def confusion_counts(self, truth: np.ndarray) -> np.ndarray:
        """How often each rater chose each option in each state, given the clips' probabilities."""
        return (self._by_rater @ truth).reshape(self.raters, self.options, -1)

    def evidence(self, log_confusions: np.ndarray) -> np.ndarray:
        """The log-likelihood of each clip's votes under each state."""
        return self._by_clip @ log_confusions.reshape(self.raters * self.options, -1)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.array(scores, order="F")  # short rows are slow to reduce in the usual order
    weights -= weights.max(axis=1, keepdims=True)
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
