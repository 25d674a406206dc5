"""The votes on one question, as arrays. No clips × raters matrix is ever built.

Clips and raters are sorted by name, and votes by clip and rater, so that no result can depend on
the order of the rows from which they came.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.votes.scale import Scale, match_labels

SUBGROUP = ": "
_EXPERTS = re.compile(r"expert[aeo]?s?(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Votes:
    """Made by `selection.select_votes`. Every clip and rater in it has a vote."""

    scale: Scale
    clips: np.ndarray
    performers: np.ndarray
    """One a clip; "" where unknown."""
    raters: np.ndarray
    groups: np.ndarray
    """One a rater; "" where there are no groups."""

    clip: np.ndarray
    """One a vote, like the four below: an index into `clips`."""
    rater: np.ndarray
    code: np.ndarray
    """An index into `scale.options`."""
    again: np.ndarray
    """The code that the rater gave on hearing the clip a second time, or -1."""
    seconds: np.ndarray

    gold: pd.DataFrame = field(repr=False)
    """Answers whose right answer is known: `rater` (a name), and the values `given` and `right`."""
    namesakes: dict[str, str]
    """For raters whose name occurs in several groups, that name."""
    notes: tuple[str, ...]
    """What was assumed or left out in selecting these votes."""

    def __len__(self) -> int:
        return len(self.code)

    @cached_property
    def value(self) -> np.ndarray:
        return self.scale.values[self.code]

    @cached_property
    def votes_per_clip(self) -> np.ndarray:
        return np.bincount(self.clip)

    @cached_property
    def hearing(self) -> np.ndarray:
        """Each vote's pair of clip and rater, numbered from 0. Only counted repeats share one."""
        return np.cumsum(np.diff(self.clip * len(self.raters) + self.rater, prepend=-1) != 0) - 1

    @cached_property
    def units(self) -> np.ndarray:
        """Each clip's independent unit, numbered from 0: its performer, or else the clip itself."""
        units = pd.factorize(self.performers)[0]
        unknown = self.performers == ""
        units[unknown] = len(units) + np.arange(unknown.sum())
        return np.unique(units, return_inverse=True)[1]

    @property
    def group_names(self) -> list[str]:
        return sorted(set(self.groups) - {""})

    @property
    def written_names(self) -> list[str]:
        """The raters' names as the table has them, without the group that tells namesakes apart."""
        return [self.namesakes.get(rater) or rater for rater in self.raters]

    def count_performers(self, clips: np.ndarray) -> int | None:
        """The units behind these clips (indices), or None if no performer is known."""
        known = (self.performers[clips] != "").any()
        return len(np.unique(self.units[clips])) if known else None

    @property
    def expert_groups(self) -> list[str]:
        """Those whose name starts with that word: "Experts", "expert panel", "expertos"."""
        return [name for name in self.group_names if _EXPERTS.match(name)]

    def of(self, source: str | None) -> Self:
        """The votes of a group, of one rater, or of a pool of these: "expert+volunteer"."""
        return self if source is None else self.where(self.members(source)[self.rater])

    def crowd(self) -> Self:
        """The votes of every group but the experts, who are only ever pooled by name."""
        experts = self.expert_groups
        lay = ~np.isin(self.groups, experts)
        if lay.all() or not lay.any():
            return self
        note = f"The group {listed(experts)} is left out, since experts count only when named."
        return replace(self.where(lay[self.rater]), notes=(*self.notes, note))

    def members(self, source: str) -> np.ndarray:
        """Whether each rater belongs to the source."""
        whole = np.array([group.partition(SUBGROUP)[0] for group in self.groups], dtype=object)
        for names in (self.groups, whole, self.raters):
            if match := match_labels([source], list(set(names) - {""})):
                return names == match[source]
        parts = [part.strip() for part in source.split("+")]
        if len(parts) > 1 and all(parts):
            return np.logical_or.reduce([self.members(part) for part in parts])
        groups = f"The groups are {listed(self.group_names)}. " if self.group_names else ""
        raise EarpanelError(
            f"No group or rater called “{source}” has votes that count. {groups}"
            f"The raters are {listed(self.raters, most=4)}."
        )

    def where(self, keep: np.ndarray) -> Self:
        """The votes for which `keep` is true."""
        if keep.all():
            return self
        clips, clip = renumbered(self.clip[keep])
        raters, rater = renumbered(self.rater[keep])
        return replace(
            self,
            clips=self.clips[clips],
            performers=self.performers[clips],
            raters=self.raters[raters],
            groups=self.groups[raters],
            clip=clip,
            rater=rater,
            code=self.code[keep],
            again=self.again[keep],
            seconds=self.seconds[keep],
        )

    def frame(self) -> pd.DataFrame:
        """The votes that count, in long form."""
        return pd.DataFrame(
            {
                "clip": self.clips[self.clip],
                "rater": self.raters[self.rater],
                "group": self.groups[self.rater],
                "label": np.array(self.scale.options, dtype=object)[self.code],
                "performer": self.performers[self.clip],
            }
        )


def renumbered(indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices that occur, and the same array numbered without gaps."""
    occurs = np.bincount(indices) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[indices]
