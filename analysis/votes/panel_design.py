"""Whose votes, and which clips, a comparison of panels with one expert rests on."""

import numpy as np

from analysis.errors import EarpanelError, listed
from analysis.votes.table import Votes

LARGEST_PANEL = 25
_KEPT_SHARE = 0.8  # of the clips, when choosing the largest panel that they all allow
_FEWEST_OVERLAPS = 10


def find_sides(
    votes: Votes, experts: str | None, crowd: str | None
) -> tuple[str, str, np.ndarray, np.ndarray]:
    """The names of the two sides, and whether each vote is theirs."""
    if not (experts := experts or "+".join(votes.expert_groups)):
        groups = f" The groups are {listed(votes.group_names)}." if votes.group_names else ""
        raise EarpanelError(f"No group is called “expert”. Name the experts (--experts).{groups}")
    is_expert = votes.members(experts)
    is_crowd = votes.members(crowd) if crowd else ~is_expert
    if (is_expert & is_crowd).any():
        shared = listed(votes.raters[is_expert & is_crowd])
        raise EarpanelError(f"The crowd must leave the experts out, but both have {shared}.")
    if not is_crowd.any():
        raise EarpanelError(f"Nobody but “{experts}” has voted, so there is no panel to draw.")
    if votes.hearing[-1] + 1 < len(votes):
        raise EarpanelError("A panel counts each rater once: use --duplicates first or last.")
    others = set(votes.groups[is_crowd]) - set(votes.groups[is_expert])
    crowd = crowd or "+".join(sorted(others)) or "the others"
    return experts, crowd, is_expert[votes.rater], is_crowd[votes.rater]


def choose_clips(
    votes: Votes, is_expert: np.ndarray, is_crowd: np.ndarray
) -> tuple[str | None, np.ndarray, int]:
    """The benchmark, the clips on which every point is measured, and the largest panel."""
    by_experts, by_crowd = (np.bincount(votes.clip, side) for side in (is_expert, is_crowd))
    used = (by_experts > 0) & (by_crowd > 0)
    if not used.any():
        raise EarpanelError("No clip has votes from both the experts and the crowd.")
    overlap = used & (by_experts > 1)
    overlapping = overlap.sum() >= min(_FEWEST_OVERLAPS, used.sum() / 2)
    used = overlap if overlapping else used
    largest = min(int(np.quantile(by_crowd[used], 1 - _KEPT_SHARE, method="lower")), LARGEST_PANEL)
    used &= by_crowd >= largest
    repeated = (is_expert & used[votes.clip] & (votes.again >= 0)).any()
    return "other experts" if overlapping else "own repeats" if repeated else None, used, largest
