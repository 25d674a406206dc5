"""Scores from choices among clips: Luce's model, which for two clips is Bradley and Terry's.

A clip is picked as the best of a set in proportion to exp(score), and as the worst in proportion
to exp(-score). A weak normal prior keeps a clip that always wins finite. Everything is sparse.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

PRIOR_SD = 2.0
SEED = 0

_LARGEST_EXACT = 1500
_DRAWS = 64
_MOST_STEPS = 100


@dataclass(frozen=True, eq=False)
class Choices:
    """One entry for each clip on offer in each choice. Indices count from 0 without gaps."""

    choice: np.ndarray
    clip: np.ndarray
    rater: np.ndarray
    picked: np.ndarray
    """1 or 0, or a half each for a draw."""
    sign: np.ndarray
    """1 where the best was asked for, and -1 for the worst."""


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry a clip. Scores average 0 within a `part`: the clips that choices link together."""

    score: np.ndarray
    standard_error: np.ndarray
    part: np.ndarray


def fit(choices: Choices) -> Scores:
    score = np.zeros(choices.clip.max() + 1)
    chance, merit = _chances(choices, score)
    for _ in range(_MOST_STEPS):
        slope = np.bincount(choices.clip, choices.sign * (choices.picked - chance))
        step = _solve(_information(choices, chance), slope - score / PRIOR_SD**2)
        while (tried := _chances(choices, score + step))[1] < merit - 1e-9 * abs(merit):
            step /= 2
        score, (chance, merit) = score + step, tried
        if np.abs(step).max() < 1e-7:
            break
    information = _information(choices, chance)
    part = connected_components(information, directed=False)[1]
    variance = _variances(choices, chance, information, part) * _taste_inflation(choices, chance)
    return Scores(score, np.sqrt(variance), part)


def _chances(choices: Choices, score: np.ndarray) -> tuple[np.ndarray, float]:
    """Each entry's chance of being picked, and the log-posterior."""
    appeal = choices.sign * score[choices.clip]
    weight = np.exp(appeal.clip(-300, 300))
    total = np.bincount(choices.choice, weight)
    merit = choices.picked @ appeal - np.log(total).sum() - score @ score / (2 * PRIOR_SD**2)
    return weight / total[choices.choice], merit


def _information(choices: Choices, chance: np.ndarray) -> sparse.csr_array:
    offered = sparse.csr_array((chance, (choices.choice, choices.clip)))
    own = sparse.diags_array(np.bincount(choices.clip, chance) + 1 / PRIOR_SD**2)
    return sparse.csr_array(own - offered.T @ offered)


def _solve(information: sparse.csr_array, target: np.ndarray, rtol: float = 1e-6) -> np.ndarray:
    return cg(information, target, rtol=rtol, M=sparse.diags_array(1 / information.diagonal()))[0]


def _variances(
    choices: Choices, chance: np.ndarray, information: sparse.csr_array, part: np.ndarray
) -> np.ndarray:
    """Of each score's distance from the mean of its part."""
    sizes, order = np.bincount(part), np.argsort(part, kind="stable")
    variance = np.empty(len(part))
    if sizes.max() > _LARGEST_EXACT:
        variance = _sampled_variances(choices, chance, information, part)
    blocks = information[order][:, order]
    for size, end in zip(sizes.tolist(), np.cumsum(sizes).tolist(), strict=True):
        if size <= _LARGEST_EXACT:
            own = slice(end - size, end)
            inverse = np.linalg.inv(blocks[own, own].toarray())
            variance[order[own]] = inverse.diagonal() - PRIOR_SD**2 / size
    return variance


def _sampled_variances(
    choices: Choices, chance: np.ndarray, information: sparse.csr_array, part: np.ndarray
) -> np.ndarray:
    """A score's variance given all the others is exact; only what they add to it is sampled."""
    rng, own, sizes = np.random.default_rng(SEED), information.diagonal(), np.bincount(part)
    root, added = np.sqrt(chance), np.zeros(len(part))
    for _ in range(_DRAWS):
        noise = root * rng.standard_normal(len(chance))
        noise -= chance * np.bincount(choices.choice, noise)[choices.choice]
        push = np.bincount(choices.clip, noise) + rng.standard_normal(len(part)) / PRIOR_SD
        draw = _solve(information, push - (np.bincount(part, push) / sizes)[part], 1e-3)
        added += (draw - information @ draw / own) ** 2
    return 1 / own + added / _DRAWS


def _taste_inflation(choices: Choices, chance: np.ndarray) -> np.ndarray:
    """How much each variance grows because a rater who meets a clip again brings the same taste.

    The variance of tastes is estimated by moments, from the products of one rater's surprises
    about one clip. Where no rater meets a clip twice, the factor is 1.
    """
    raters = choices.rater.max() + 1
    pairs, pair = np.unique(choices.clip * raters + choices.rater, return_inverse=True)

    def products(values: np.ndarray) -> np.ndarray:
        within = np.bincount(pair, values) ** 2 - np.bincount(pair, values**2)
        return np.bincount(pairs // raters, within)

    weight = chance * (1 - chance)
    shared, total = products(weight), np.bincount(choices.clip, weight)
    overlap = shared / np.maximum(total, 1e-12)
    # Fitting a score takes up one rater's worth of each clip's surprises.
    room = (shared * (1 - 1 / np.bincount(pairs // raters))).sum()
    seen = (products(choices.sign * (choices.picked - chance)) + overlap).sum()
    return 1 + overlap * (max(seen / room, 0) if room > 1e-9 else 0)
