from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from analysis.errors import EarpanelError
from analysis.trials.design import arrange, make_sets
from analysis.trials.kinds import labels_for


def appearances_in(sets):
    return Counter(clip for members in sets for clip in members)


def meetings_in(sets):
    return Counter(pair for members in sets for pair in combinations(members, 2))


def islands(sets, clips):
    first, second = np.array(list(meetings_in(sets))).T
    links = coo_array((np.ones(len(first)), (first, second)), shape=(clips, clips))
    return connected_components(links, directed=False)[0]


@given(st.integers(7, 90), st.integers(2, 5), st.integers(2, 6), st.integers(0, 99))
def test_a_design_is_balanced_and_connected(clips, size, appearances, seed):
    sets = make_sets(range(clips), size=size, appearances=appearances, seed=seed)
    counts = appearances_in(sets).values()
    assert all(len(set(members)) == size for members in sets)
    assert len(sets) == -(-clips * appearances // size)
    assert appearances <= min(counts) <= max(counts) <= appearances + 1
    assert islands(sets, clips) == 1


def test_the_sparsest_pairs_form_one_ring():
    for seed in range(20):
        sets = make_sets(range(60), size=2, appearances=2, seed=seed)
        assert (len(sets), islands(sets, 60)) == (60, 1)


@pytest.mark.parametrize(("clips", "size"), [(12, 2), (13, 2), (300, 2), (40, 4), (300, 4)])
def test_no_pair_meets_twice_where_there_is_room(clips, size):
    assert max(meetings_in(make_sets(range(clips), size=size, seed=1)).values()) == 1


def test_few_clips_get_every_set():
    assert make_sets("dcba", size=2, seed=0) == list(combinations("abcd", 2))
    assert make_sets("abcde", size=4, seed=0) == list(combinations("abcde", 4))


def test_the_seed_decides_and_the_order_of_clips_does_not():
    sets = make_sets(range(30), size=2, seed=5)
    assert sets == make_sets(reversed(range(30)), size=2, seed=5)
    assert sets != make_sets(range(30), size=2, seed=6)


def test_sets_stay_within_their_item():
    items = dict.fromkeys(range(30), "song") | {30: "short", 31: "short", 32: "alone"}
    sets = make_sets(range(33), size=4, seed=0, items=items)
    assert all(len({items[clip] for clip in members}) == 1 for members in sets)
    assert (30, 31) in sets
    assert appearances_in(sets).keys() == set(range(32))


@given(st.integers(2, 40), st.integers(1, 40), st.sampled_from([2, 4]))
def test_added_clips_are_linked_to_the_rest(before, added, size):
    clips = before + added
    old = make_sets(range(before), size=size, appearances=4, seed=0)
    new = make_sets(range(clips), size=size, appearances=4, seed=0, existing=old)
    counts = appearances_in(old + new)
    assert all(len(set(members)) == min(size, clips) for members in new)
    assert islands(old + new, clips) == 1
    assert clips < 6 or min(counts.values()) >= 4
    assert max(counts.values()) <= 8
    assert make_sets(range(clips), size=size, appearances=4, seed=0, existing=old + new) == []


def test_islands_among_existing_sets_are_joined():
    old = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]
    new = make_sets(range(6), size=2, appearances=2, seed=0, existing=old)
    assert (len(new), islands(old + new, 6)) == (1, 1)


@pytest.mark.parametrize(
    ("size", "appearances", "message"),
    [(1, 5, "2 to 12 clips"), (2, 1, "2 sets or more"), (4, 10**6, "2,000,000 appearances")],
)
def test_an_impossible_design_is_refused(size, appearances, message):
    with pytest.raises(EarpanelError, match=message):
        make_sets(range(100), size=size, appearances=appearances, seed=0)


def test_every_abx_order_is_equally_likely():
    orders = Counter("".join(arrange("abx", "ab", seed)) for seed in range(2000))
    assert orders.keys() == {"aba", "abb", "baa", "bab"}
    assert min(orders.values()) > 440


def test_an_answer_becomes_a_label_a_clip():
    assert labels_for("ab", 2, chosen=2) == ["other", "chosen"]
    assert labels_for("abx", 3, chosen=1) == ["chosen", "other", "x"]
    assert labels_for("best-worst", 4, chosen=3, worst=1) == ["worst", "other", "best", "other"]
    with pytest.raises(EarpanelError, match="another as the worst"):
        labels_for("best-worst", 4, chosen=3, worst=3)
    with pytest.raises(EarpanelError, match="1 to 2"):
        labels_for("abx", 3, chosen=3)
