import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.listening.models import Tally, Trial, Vote
from annotate.listening.places import recount


def votes_by_clip():
    return Counter(Vote.objects.filter(excluded="").values_list("clip__name", flat=True))


def test_each_rater_hears_every_clip_once_in_an_order_of_their_own(make_study, listener):
    study = make_study(clips=10)
    orders = []
    for _ in range(3):
        rater = listener(study)
        rater.finish()
        trials = Trial.objects.filter(rater__key=rater.key).order_by("order")
        orders.append(tuple(trials.values_list("slots__clip", flat=True)))
    assert len(set(orders)) == 3
    assert {tuple(sorted(order)) for order in orders} == {tuple(sorted(set(orders[0])))}
    assert listener(study).state == "done"


def test_the_least_voted_clips_are_filled_first(make_study, listener):
    study = make_study(clips=6, clips_per_rater=2)
    for _ in range(3):
        listener(study).finish()
    assert list(votes_by_clip().values()) == [1] * 6


def test_groups_fill_their_own_places(make_study, listener):
    groups = {"expert": {"votes_per_clip": 1}, "volunteer": {"votes_per_clip": 2}}
    study = make_study(clips=2, groups=groups)
    for group in ["volunteer"] * 3 + ["expert"] * 2:
        listener(study, group).finish()
    by_group = Counter(Vote.objects.values_list("trial__group__name", flat=True))
    assert by_group == {"expert": 2, "volunteer": 4}


def test_a_reload_resumes_the_same_trials(make_study, listener):
    rater = listener(make_study())
    rater.answer()
    trials = rater.trials
    rater.resume()
    assert rater.trials == trials
    assert len(trials) == 2


def test_a_rater_waits_while_clips_are_only_held_and_gets_them_when_abandoned(
    make_study, listener, wait
):
    study = make_study(clips=1, votes_per_clip=1)
    listener(study)
    second = listener(study)
    assert second.state == "waiting"
    wait(minutes=11)
    second.resume()
    second.finish()
    assert (second.state, votes_by_clip().total()) == ("done", 1)


def test_a_hold_taken_ahead_is_short(make_study, listener, wait):
    study = make_study(clips=2, votes_per_clip=1)
    first = listener(study)
    wait(minutes=2)
    listener(study).answer()
    first.resume()
    assert len(first.trials) == 1


def test_nothing_is_held_ahead_when_places_are_scarce(make_study, listener):
    study = make_study(clips=4, votes_per_clip=1)
    assert [len(listener(study).trials) for _ in range(3)] == [2, 1, 1]


def test_an_expert_who_comes_back_next_week_misses_no_clip(make_study, listener, wait):
    expert = listener(make_study(clips=5, votes_per_clip=1))
    expert.answer()
    wait(days=7)
    expert.resume()
    expert.finish()
    assert list(votes_by_clip().values()) == [1] * 5


@pytest.mark.parametrize("seed", range(5))
def test_whatever_raters_do_each_clip_ends_with_exactly_its_votes(make_study, listener, wait, seed):
    rng = random.Random(seed)
    study = make_study(clips=rng.randint(1, 7), clips_per_rater=rng.choice([2, 4, 9]))
    raters, seen = [listener(study)], []
    for _ in range(60):
        rater, move = rng.choice(raters), rng.random()
        seen += [(rater, trial) for trial in rater.trials]
        if move < 0.15:
            raters.append(listener(study))
        elif move < 0.3:
            wait(minutes=rng.choice([2, 15]))
        elif move < 0.5:
            rater.resume()
        else:
            rater, trial = rng.choice(seen[-12:])
            rater.answer(trial=trial)
        assert max(votes_by_clip().values(), default=0) <= 3

    counted = list(Tally.objects.order_by("pk").values_list("taken", flat=True))
    recount(study.groups.get(), Tally.objects.all())
    assert list(Tally.objects.order_by("pk").values_list("taken", flat=True)) == counted
    wait(hours=1)
    while (rater := listener(study)).state == "rating":
        rater.finish()
    assert list(votes_by_clip().values()) == [3] * study.clips.count()
    assert max(Counter(Vote.objects.values_list("trial__rater", "clip")).values()) == 1


@pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's query plans")
def test_a_vote_reads_no_table_from_end_to_end(make_study, listener):
    study = make_study(clips=30)
    listener(study)
    rater = listener(study)
    with CaptureQueriesContext(connection) as queries:
        rater.answer()
    statements = [query["sql"] for query in queries]
    with connection.cursor() as cursor:
        plans = [
            row[-1] for sql in statements for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}")
        ]
    assert [step for step in plans if step.startswith("SCAN listening")] == []
    assert any("least_voted (group_id=? AND offered=? AND settled=? AND" in step for step in plans)
    assert len(statements) <= 16


def circles_of_raters():
    circles = []
    for clip in votes_by_clip():
        raters = set(Vote.objects.filter(clip__name=clip).values_list("trial__rater", flat=True))
        circles = [each for each in circles if not each & raters] + [
            raters.union(*(each for each in circles if each & raters))
        ]
    return len(circles)


@pytest.mark.parametrize("seed", range(3))
def test_even_the_sparsest_design_connects_all_raters(make_study, listener, seed):
    study = make_study(clips=24, votes_per_clip=2, clips_per_rater=2, more={"seed": seed})
    while (rater := listener(study)).trials:
        rater.finish()
    assert (votes_by_clip().total(), circles_of_raters()) == (48, 1)


def test_shared_clips_connect_a_few_raters_on_many_clips(make_study, listener):
    study = make_study(clips=40, clips_per_rater=3, shared_clips=1)
    for _ in range(4):
        listener(study).finish()
    assert circles_of_raters() == 1


@pytest.mark.django_db(transaction=True)
def test_racing_raters_give_exactly_the_votes_that_are_wanted(make_study, listener):
    study = make_study(clips=12, votes_per_clip=3)

    def take_part(_):
        rater = listener(study)
        while rater.state != "done":
            rater.finish()
            rater.resume()
        connection.close()

    with ThreadPoolExecutor(8) as raters:
        list(raters.map(take_part, range(8)))
    assert (list(votes_by_clip().values()), Vote.objects.count()) == ([3] * 12, 36)
