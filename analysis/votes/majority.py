"""The label that most raters chose. A tie stays a tie."""

import numpy as np

from analysis.errors import EarpanelError
from analysis.votes.table import Votes

MOST_CELLS = 50_000_000


def vote_counts(votes: Votes) -> np.ndarray:
    """Votes by clip and option."""
    clips, options = len(votes.clips), len(votes.scale.options)
    if clips * options > MOST_CELLS:
        raise EarpanelError(
            f"{options:,} different labels on {clips:,} clips are too many to count as "
            "categories. For a slider, take the mean or the median, or cut it in two."
        )
    cells = np.bincount(votes.clip * options + votes.code, minlength=clips * options)
    return cells.reshape(clips, options)


def vote_shares(votes: Votes) -> np.ndarray:
    return vote_counts(votes) / votes.votes_per_clip[:, None]


def leaders(support: np.ndarray) -> np.ndarray:
    """Whether each option has the most support in its row, but for rounding."""
    return support >= support.max(axis=1, keepdims=True) - 1e-9


def winners(support: np.ndarray) -> np.ndarray:
    """Each row's leading option, or -1 for a tie."""
    leading = leaders(support)
    return np.where(leading.sum(axis=1) > 1, -1, leading.argmax(axis=1))
