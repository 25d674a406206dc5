"""The two steps that rater-aware models of categories share, in time that follows the votes."""

import numpy as np

from analysis.errors import EarpanelError
from analysis.votes.majority import MOST_CELLS
from analysis.votes.table import Votes


class Ballots:
    """A sparse matrix of clips by (rater, option chosen).

    A rater's confusion matrix is indexed [rater, option chosen, true option].
    """

    def __init__(self, votes: Votes) -> None:
        from scipy.sparse import csr_array

        self.raters, self.options = len(votes.raters), len(votes.scale.options)
        if self.raters * self.options**2 > MOST_CELLS / 5:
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
        """How often each rater chose each option for each true one, given clips' probabilities."""
        return (self._by_rater @ truth).reshape(self.raters, self.options, self.options)

    def evidence(self, log_confusions: np.ndarray) -> np.ndarray:
        """The log-likelihood of each clip's votes under each true option."""
        return self._by_clip @ log_confusions.reshape(-1, self.options)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
