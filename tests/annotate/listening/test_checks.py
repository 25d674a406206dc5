"""Gold clips, repeats, haste, unheard clips, and the rules that screen raters out."""

import pytest

from annotate.listening.exclusion import exclude, include
from annotate.listening.models import Tally, Trial
from annotate.listening.rater_table import playback_faults
from annotate.listening.table import vote_table

GOLD = [{"clip": f"secret-{n}", "answers": {"tuning": "bad"}} for n in range(3)]


def purposes(rater):
    return list(
        rater.row.trials.exclude(order=None).order_by("order").values_list("purpose", flat=True)
    )


def to_gold(rater):
    while Trial.objects.get(token=rater.trials[0]).purpose != "gold":
        rater.answer()


def test_checks_are_mixed_in_unmarked_at_each_raters_own_places(make_study, listener):
    quality = {"gold_every": 4, "repeat_every": 6}
    study = make_study(clips=15, votes_per_clip=4, more={"gold": GOLD, "quality": quality})
    patterns, shapes = set(), set()
    for _ in range(4):
        rater = listener(study)
        while rater.trials:
            shapes.add(
                (*rater.reply.keys() - {"key"}, *rater.reply["trials"][0], len(rater.trials[0]))
            )
            rater.answer()
        patterns.add(tuple(purposes(rater)))
        assert [purposes(rater).count(each) for each in ("rating", "gold", "repeat")] == [12, 3, 2]
    assert (len(patterns), len({frozenset(shape) for shape in shapes})) == (4, 1)
    table = vote_table(study.asked)
    by_purpose = dict(list(table.groupby("purpose")))
    assert set(by_purpose["gold"]["gold"]) == {"bad"}
    assert not set(by_purpose["gold"]["clip"]) & set(by_purpose["rating"]["clip"])
    assert set(by_purpose["rating"]["clip"].value_counts()) == {4}
    pairs = by_purpose["repeat"].merge(by_purpose["rating"], on=["rater", "clip"])
    assert len(pairs) == 8
    assert (pairs["order_x"] - pairs["order_y"]).min() >= 3


@pytest.mark.parametrize("clips", [1, 2, 3, 5])
def test_a_short_share_still_has_its_checks_on_top(make_study, listener, clips):
    more = {"gold": GOLD, "quality": {"repeat_every": 10}}
    rater = listener(make_study(clips=12, clips_per_rater=clips, more=more))
    rater.finish()
    assert sorted(purposes(rater)) == ["gold", *["rating"] * clips, "repeat"]


def test_a_changed_repeat_is_counted(make_study, listener):
    rater = listener(make_study(clips=6, more={"quality": {"repeat_every": 3}}))
    labels = iter(["good", "bad"])
    while rater.trials:
        repeat = Trial.objects.get(token=rater.trials[0]).purpose == "repeat"
        rater.answer(next(labels) if repeat else "good")
    assert (rater.row.repeats, rater.row.changed_repeats) == (2, 1)


def test_gold_mistakes_screen_out_one_trial_late_and_reopen_the_places(make_study, listener):
    quality = {"gold_every": 2, "max_gold_mistakes": 0}
    rater = listener(make_study(clips=12, more={"gold": GOLD, "quality": quality}))
    to_gold(rater)
    rater.answer("good")
    assert rater.state == "rating"
    rater.answer()
    assert (rater.state, rater.reply["outcome"]) == ("screened_out", "screened out")
    assert "gold" in rater.row.excluded
    assert not Tally.objects.exclude(taken=0).exists()

    include(rater.row)
    rater.resume()
    rater.finish()
    assert (rater.reply["outcome"], rater.row.rated) == ("completed", 9)
    assert set(Tally.objects.filter(offered=True).values_list("taken", flat=True)) == {1}


def test_a_corrected_slip_on_gold_is_no_mistake(make_study, listener):
    more = {"gold": GOLD[:1], "quality": {"gold_every": 2, "max_gold_mistakes": 0}}
    rater = listener(make_study(clips=6, more=more))
    to_gold(rater)
    rater.answer("bad", trial=rater.answer("good"), revision=1)
    rater.finish()
    assert (rater.reply["outcome"], rater.row.gold_mistakes) == ("completed", 0)


@pytest.mark.parametrize(("given", "mistakes"), [(5, 0), (4, 0), (3, 1)])
def test_a_scale_is_right_within_a_quarter_of_its_range(make_study, listener, given, mistakes):
    scale = {"name": "q", "prompt": "?", "kind": "scale", "options": [1, 2, 3, 4, 5]}
    more = {"gold": [{"clip": "secret-0", "answers": {"q": 5}}], "quality": {"gold_every": 1}}
    rater = listener(make_study(clips=2, questions=[scale], more=more))
    rater.finish({"q": given})
    assert (rater.row.golds, rater.row.gold_mistakes) == (1, mistakes)


def test_an_instant_answer_counts_and_is_noticed(make_study, listener, wait):
    study = make_study()
    rater = listener(study)
    rater.answer()
    wait(seconds=6)
    rater.answer()
    rater.answer()
    table = vote_table(study.asked)
    assert table["hasty"].tolist() == ["yes", "no", "yes"]
    assert set(table["excluded"]) == {""}


def test_answers_that_waited_offline_are_not_hasty_but_made_up_times_are(
    make_study, listener, wait
):
    study = make_study()
    rater = listener(study)
    wait(seconds=11)
    for _ in range(3):
        rater.answer(seconds=5.5)
    assert vote_table(study.asked)["hasty"].tolist() == ["no", "no", "yes"]


def test_a_rule_broken_by_the_last_answer_still_screens_out(make_study, listener):
    rater = listener(make_study(clips=2, more={"quality": {"max_hasty_answers": 1}}))
    rater.finish()
    assert rater.state == "screened_out"


def test_an_unheard_clip_goes_to_someone_else(make_study, listener):
    study = make_study(clips=3, votes_per_clip=1, clips_per_rater=2)
    rater = listener(study)
    (unheard,), trial = rater.clips, rater.trials[0]
    for _ in range(2):
        rater.send("put", f"trials/{trial}", {"fault": "silence"})
    assert rater.put(trial, {"answers": {"tuning": "good"}, "revision": 1}).status_code == 400
    rater.finish()
    assert (rater.row.rated, rater.row.unheard_clips) == (2, 1)
    assert listener(study).clips == [unheard]
    assert [(each["clip"], each["fault"]) for each in playback_faults(study)] == [
        (unheard, "silence")
    ]


def test_an_excluded_raters_votes_are_marked_and_come_back(make_study, listener):
    study = make_study(clips=2, votes_per_clip=1)
    rater = listener(study)
    rater.finish()
    exclude(rater.row, "asleep")
    assert set(vote_table(study.asked)["excluded"]) == {"asleep"}
    listener(study).finish()
    include(rater.row)
    assert vote_table(study.asked)["excluded"].tolist() == [""] * 4


@pytest.mark.parametrize(("strays", "changed"), [(1, 0), (2, 1)])
def test_a_repeat_of_four_scales_is_changed_once_half_of_them_are(
    make_study, listener, strays, changed
):
    scale = {"prompt": "?", "kind": "scale", "options": [1, 2, 3, 4, 5]}
    questions = [{"name": name, **scale} for name in "abcd"]
    rater = listener(make_study(questions=questions, more={"quality": {"repeat_every": 3}}))
    heard = set()
    while rater.trials:
        [clip] = rater.clips
        rater.answer(
            dict.fromkeys("abcd", 1) | dict.fromkeys("abcd"[: strays * (clip in heard)], 5)
        )
        heard.add(clip)
    assert (rater.row.repeats, rater.row.changed_repeats) == (1, changed)
