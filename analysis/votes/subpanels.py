"""The consensus of every panel of a given size that a clip's votes allow, without listing any."""

import numpy as np
from scipy.special import comb


def winning_chances(counts: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each option wins among 1 to `largest` votes drawn from a clip's own.

    `counts` is clips by options. Clips whose counts are alike share a pattern, so the result is
    the chances as [pattern, rank, size - 1], each clip's pattern, and its options by rank. Options
    that tie share the win equally.
    """
    ranked = np.argsort(-counts, axis=1, kind="stable")[:, : (counts > 0).sum(axis=1).max()]
    patterns, pattern = np.unique(
        np.take_along_axis(counts, ranked, axis=1), axis=0, return_inverse=True
    )
    sizes = np.arange(largest + 1)
    ways = comb(patterns[:, :, None], sizes)
    wins = np.stack([_ways_to_win(ways, rank) for rank in range(patterns.shape[1])], axis=1)
    return (wins / comb(patterns.sum(axis=1)[:, None, None], sizes))[:, :, 1:], pattern, ranked


def _ways_to_win(ways: np.ndarray, winner: int) -> np.ndarray:
    """Counts panels as the coefficients of a product of polynomials, one for each rival option.

    A rival that draws level is marked by a factor u. Integrating u^ties from 0 to 1 gives the
    winner's share of the tie, 1 / (ties + 1), and Gauss's rule does that exactly.
    """
    patterns, options, terms = ways.shape
    nodes, weights = np.polynomial.legendre.leggauss((options + 1) // 2)
    mark, most = (nodes[:, None, None] + 1) / 2, ways.any(axis=0).sum(axis=1) - 1
    wins = np.zeros((patterns, terms))
    for lead in range(1, most[winner] + 1):
        room = terms - lead
        product = np.zeros((len(nodes), patterns, room))
        product[:, :, 0] = ways[:, winner, lead]
        for rival in set(range(options)) - {winner}:
            before = product.copy()
            for drawn in range(1, min(lead, most[rival], room - 1) + 1):
                factor = ways[:, rival, drawn, None] * (mark if drawn == lead else 1)
                product[:, :, drawn:] += factor * before[:, :, :-drawn]
        wins[:, lead:] += np.tensordot(weights / 2, product, axes=1)
    return wins
