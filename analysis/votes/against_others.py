"""Each rater set against the other votes on the same clips, with their own left out."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.votes.contingency import MOST_CLASSES
from analysis.votes.intervals import quotient, t_quantile
from analysis.votes.table import Votes

_FEWEST_UNITS = 4  # for an interval


class AgainstOthers:
    """Arrays hold a value for each vote on a clip that someone else heard too."""

    def __init__(self, votes: Votes) -> None:
        self.votes = votes
        others = votes.votes_per_clip[votes.clip] - np.bincount(votes.hearing)[votes.hearing]
        self.shared = others > 0
        self.others, self.rater = others[self.shared], votes.rater[self.shared]
        self.count = self._sum(np.ones(len(self.rater)))
        unit = votes.units[votes.clip[self.shared]]
        self._cluster, found = pd.factorize(unit * len(votes.raters) + self.rater)
        self._cluster_rater = found % len(votes.raters)
        units = np.bincount(self._cluster_rater, minlength=len(votes.raters))
        self.units = np.where(units < _FEWEST_UNITS, np.nan, units)

    def of_others(self, values: np.ndarray) -> np.ndarray:
        """For each shared vote, the others' mean of a value that every vote has."""
        clip, hearing = self.votes.clip, self.votes.hearing
        rest = np.bincount(clip, values)[clip] - np.bincount(hearing, values)[hearing]
        return rest[self.shared] / self.others

    def mean(self, values: np.ndarray) -> np.ndarray:
        return quotient(self._sum(values), self.count)

    def excess(self, values: np.ndarray) -> np.ndarray:
        """Each rater's mean lead over the others: rows for the value and its interval's ends."""
        lead = values[self.shared] - self.of_others(values)
        mean = self.mean(lead)
        margin = self._margin(lead - mean[self.rater], least=np.ptp(values))
        return np.array([mean, mean - margin, mean + margin])

    def correlation(self) -> np.ndarray:
        """Pearson's r with the others' mean, and Fisher's interval."""
        value = (self.votes.value - self.votes.value.mean()) / (self.votes.value.std() or 1)
        own, rest = (
            x - self.mean(x)[self.rater] for x in (value[self.shared], self.of_others(value))
        )
        r = quotient(self.mean(own * rest), np.sqrt(self.mean(own**2) * self.mean(rest**2)))
        r = np.where(self.count < 3, np.nan, r.clip(-1, 1))
        centre, margin = np.arctanh(r * (1 - 1e-14)), 1.96 / np.sqrt(self.units - 3)
        return np.array([r, np.tanh(centre - margin), np.tanh(centre + margin)])

    def kappa(self) -> tuple[np.ndarray, np.ndarray]:
        """The share of other votes that are the same, and Cohen's kappa with its interval."""
        if len(self.votes.scale.options) > MOST_CLASSES:
            raise EarpanelError(
                f"Raters can be compared on {MOST_CLASSES} unordered labels, not "
                f"{len(self.votes.scale.options):,}. For measurements, use --level interval."
            )
        same, by_chance = np.zeros((2, len(self.rater)))
        for option in np.unique(self.votes.code):
            chosen = 1.0 * (self.votes.code == option)
            own, rest = chosen[self.shared], self.of_others(chosen)
            same += own * rest
            by_chance += own * self.mean(rest)[self.rater] + rest * self.mean(own)[self.rater]
        observed, chance = self.mean(same), self.mean(by_chance) / 2
        kappa = quotient(observed - chance, 1 - chance)
        effect = same - (1 - np.nan_to_num(kappa))[self.rater] * by_chance
        margin = quotient(self._margin(effect - self.mean(effect)[self.rater], least=1), 1 - chance)
        return observed, np.array([kappa, kappa - margin, np.minimum(kappa + margin, 1)])

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.rater, values, len(self.votes.raters))

    def _margin(self, deviation: np.ndarray, *, least: float) -> np.ndarray:
        """Half the interval of a mean over units. One imagined deviation of size `least` keeps a
        short run without any from looking certain."""
        squares = np.bincount(self._cluster, deviation) ** 2
        summed = np.bincount(self._cluster_rater, squares, len(self.count))
        variance = quotient(summed, self.count**2) * self.units / (self.units - 1)
        return t_quantile(self.units - 1) * np.sqrt(variance + (least / self.units) ** 2 / 2)
