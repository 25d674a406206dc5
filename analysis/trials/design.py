"""Which clips are heard together, and in what order.

A design is balanced (clips appear equally often, to within one set), connected (a chain of sets
leads from any clip to any other of its item) and seeded, and its size is linear in the clips.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import Any, TypeVar

from analysis.errors import EarpanelError
from analysis.trials.kinds import ABX

Clip = TypeVar("Clip", bound=Any)

PAIR_APPEARANCES = 10
SET_APPEARANCES = 6
LARGEST_SET = 12
MOST_SEATS = 2_000_000

_SWAPS_A_SEAT = 10
_FEWEST_SWAPS = 20_000


def make_sets(
    clips: Iterable[Clip],
    *,
    size: int,
    seed: int | str,
    appearances: int | None = None,
    items: Mapping[Clip, Hashable] | None = None,
    existing: Iterable[Sequence[Clip]] = (),
) -> list[tuple[Clip, ...]]:
    """Sets of `size` clips, with each clip in `appearances` of them, or every set if no more.

    `items` keeps each set within one item; clips that it lacks form one item together. Given the
    `existing` sets, only those to add are returned.
    """
    if appearances is None:
        appearances = PAIR_APPEARANCES if size == 2 else SET_APPEARANCES
    check_design(size, appearances)
    item_of = {clip: (items or {}).get(clip) for clip in sorted(set(clips))}
    pools, before = defaultdict(list), defaultdict(list)
    for clip, item in item_of.items():
        pools[item].append(clip)
    seats = sum(len(p) * min(appearances, comb(len(p) - 1, size - 1)) for p in pools.values())
    if seats > MOST_SEATS:
        raise EarpanelError(
            f"{len(item_of):,} clips in {appearances:,} sets each are more than the "
            f"{MOST_SEATS:,} appearances that a design may have."
        )
    for members in existing:
        kept = sorted(clip for clip in members if clip in item_of)
        if len({item_of[clip] for clip in kept}) == 1:
            before[item_of[kept[0]]].append(kept)

    @cache
    def pattern(clips: int) -> list[list[int]]:
        """Items of one size share the search, and differ in which clip takes which part."""
        return _sets_of(clips, min(size, clips), appearances, [], random.Random(f"{seed}/{clips}"))

    sets = []
    for item, pool in pools.items():
        rng = random.Random(f"{seed}/{item}/{len(before[item])}")
        if before[item]:
            number = {clip: index for index, clip in enumerate(pool)}
            old = [[number[clip] for clip in members] for members in before[item]]
            new = _sets_of(len(pool), min(size, len(pool)), appearances, old, rng)
        else:
            new = pattern(len(pool))
            rng.shuffle(pool)
        sets += sorted(tuple(sorted(pool[index] for index in members)) for members in new)
    return sets


def check_design(size: int, appearances: int) -> None:
    if not 2 <= size <= LARGEST_SET:
        raise EarpanelError(f"A set has 2 to {LARGEST_SET} clips, not {size}.")
    if appearances < 2:
        raise EarpanelError(f"A clip must be in 2 sets or more to link them, not {appearances}.")


def arrange(kind: str, clips: Iterable[Clip], seed: int | str) -> tuple[Clip, ...]:
    """A set in the order in which one trial shows it. In ABX, one of the pair comes again as X."""
    rng, order = random.Random(seed), sorted(clips)
    rng.shuffle(order)
    return (*order, rng.choice(order)) if kind == ABX else tuple(order)


def _sets_of(
    clips: int, size: int, appearances: int, old: list[list[int]], rng: random.Random
) -> list[list[int]]:
    if clips < 2:
        return []
    if comb(clips - 1, size - 1) <= appearances:
        had = set(map(tuple, old))
        return [list(members) for members in combinations(range(clips), size) if members not in had]
    seats = _seats(clips, size, appearances, old, rng)
    # Dealt like cards, a clip's seats fall into different sets.
    count = len(seats) // size
    new = [seats[first::count] for first in range(count)]
    _spread(new, old, rng)
    _connect(clips, size, new, old, rng)
    return new


def _seats(
    clips: int, size: int, appearances: int, old: list[list[int]], rng: random.Random
) -> list[int]:
    """Each clip as often as it is to appear, in runs, and enough of them to fill whole sets."""
    used = Counter(clip for members in old for clip in members)
    order = rng.sample(range(clips), clips)
    wanted = {clip: max(appearances - used[clip], 0) for clip in order}
    needed, full = sum(wanted.values()), sum(not seats for seats in wanted.values())
    # Newcomers must meet the clips that are already placed, or the two could not be compared.
    count = max(-(-(needed + min(full, needed)) // size), *wanted.values())
    spare = count * size - needed
    while spare:
        room = [clip for clip in order if wanted[clip] < count]
        room.sort(key=lambda clip: (used[clip] + wanted[clip], wanted[clip]))
        for clip in room[: min(spare, full or spare)]:
            wanted[clip] += 1
            spare -= 1
    return [clip for clip in order for _ in range(wanted[clip])]


class _Meetings:
    """How many sets each two clips share."""

    def __init__(self, sets: list[list[int]]) -> None:
        self._met: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
        for members in sets:
            for seat, clip in enumerate(members):
                self._add(clip, members[:seat], 1)

    def between(self, clip: int, others: list[int]) -> int:
        met = self._met[clip]
        return sum([met.get(other, 0) for other in others])

    def swap_unless_worse(self, one: list[int], seat: int, two: list[int], other_seat: int) -> None:
        leaving, coming = one[seat], two[other_seat]
        if leaving in two or coming in one:
            return
        here = [clip for clip in one if clip not in two and clip != leaving]
        there = [clip for clip in two if clip not in one and clip != coming]
        now = self.between(leaving, here) + self.between(coming, there) - len(here) - len(there)
        if self.between(coming, here) + self.between(leaving, there) <= now:
            one[seat], two[other_seat] = coming, leaving
            self._add(leaving, here, -1)
            self._add(coming, there, -1)
            self._add(coming, here, 1)
            self._add(leaving, there, 1)

    def _add(self, clip: int, others: list[int], times: int) -> None:
        for other in others:
            self._met[clip][other] += times
            self._met[other][clip] += times


def _spread(new: list[list[int]], old: list[list[int]], rng: random.Random) -> None:
    """Swaps clips between sets, which keeps the balance, until few pairs meet more than once."""
    meetings = _Meetings(old + new)
    seats = [(members, seat) for members in new for seat in range(len(members))]
    crowded, swaps = seats, _FEWEST_SWAPS + _SWAPS_A_SEAT * len(seats)
    while crowded and swaps > 0:
        for members, seat in crowded:
            meetings.swap_unless_worse(members, seat, *rng.choice(seats))
        swaps -= max(len(crowded), len(seats) // 10)
        crowded = [(m, seat) for m, seat in seats if meetings.between(m[seat], m) >= len(m)]


def _connect(
    clips: int, size: int, new: list[list[int]], old: list[list[int]], rng: random.Random
) -> None:
    """Joins islands by swaps, which cost no balance, and any that remain by one more set each."""
    part = _parts(clips, old + new)
    islands = list({part[members[0]]: members for members in new}.values())
    for members in islands[1:]:
        islands[0][0], members[0] = members[0], islands[0][0]
    first, *others = sorted(set(_parts(clips, old + new)))
    for clip in others:
        company = [other for other in rng.sample(range(clips), size) if other not in (first, clip)]
        new.append([first, clip, *company][:size])


def _parts(clips: int, sets: list[list[int]]) -> list[int]:
    """For each clip, the one clip that stands for all those that sets link it to."""
    parent = list(range(clips))

    def root(clip: int) -> int:
        while parent[clip] != clip:
            parent[clip] = parent[parent[clip]]
            clip = parent[clip]
        return clip

    for first, *others in sets:
        for clip in others:
            parent[root(clip)] = root(first)
    return [root(clip) for clip in range(clips)]
