import pytest

from annotate.listening.answers import AFTER_CLOSING, SURPLUS
from annotate.listening.models import Trial, Vote
from annotate.studies.building import set_state

MUSICALITY = {"name": "musicality", "prompt": "?", "kind": "scale", "options": [1, 2, 3]}


def stored():
    return list(Vote.objects.order_by("pk").values_list("label", "revision", "excluded"))


def test_an_answer_is_stored_and_the_preloaded_trial_comes_next(make_study, listener):
    rater = listener(make_study())
    preloaded = rater.trials[1]
    trial = rater.answer("bad", seconds=6.5, heard_seconds=5, plays=1)
    assert stored() == [("bad", 0, "")]
    assert Trial.objects.get(token=trial).seconds == 6.5
    assert rater.trials[0] == preloaded


@pytest.mark.parametrize("second", ["good", "bad"])
def test_sending_again_changes_nothing(make_study, listener, second):
    rater = listener(make_study())
    trial = rater.answer("good")
    reply = rater.reply
    rater.answer(second, trial=trial)
    assert stored() == [("good", 0, "")]
    assert rater.reply == reply


def test_a_delayed_retry_cannot_undo_a_correction(make_study, listener):
    rater = listener(make_study())
    trial = rater.answer("bad", revision=1)
    rater.answer("good", trial=trial)
    assert stored() == [("bad", 1, "")]


def test_a_correction_keeps_the_first_answer_and_takes_no_second_place(make_study, listener):
    rater = listener(make_study())
    trial = rater.answer("good")
    rater.answer("bad", trial=trial, revision=1)
    assert stored() == [("good", 0, ""), ("bad", 1, "")]
    assert Trial.objects.get(token=trial).tally.taken == 1
    assert rater.reply["answered"] == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"answers": {"tuning": "fine"}}, "good, bad"),
        ({"answers": {"tone": "good"}}, "no question “tone”"),
        ({"answers": {}}, "needs an answer"),
        ({"answers": {"tuning": ["good"]}}, "does not answer"),
        ({"answers": {"tuning": "\ud800"}}, "does not answer"),
        ({"answers": {"\ud800": "good"}}, "no question"),
        ({"answers": {"tuning": "good"}, "revision": 2**70}, "less than"),
        ({"answers": {"tuning": "good"}, "seconds": "nan"}, "number"),
        ({}, "required"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(make_study, listener, body, cause):
    rater = listener(make_study())
    response = rater.put(rater.trials[0], body)
    assert response.status_code == 400
    assert cause in str(response.json())
    assert stored() == []


def test_several_questions_are_answered_at_once(make_study, listener):
    optional = MUSICALITY | {"name": "tone", "required": False}
    listener(make_study(questions=[MUSICALITY, optional])).answer({"musicality": 3})
    assert list(Vote.objects.values_list("question__name", "label")) == [("musicality", "3")]


def test_a_key_answers_only_its_own_trials(client, make_study, listener):
    study = make_study()
    rater, other = listener(study), listener(study)
    body = {"answers": {"tuning": "good"}}
    assert other.put(rater.trials[0], body).status_code == 404
    address = f"/api/v1/trials/{rater.trials[0]}/"
    assert client.put(address, body, content_type="application/json").status_code == 401
    assert stored() == []


def test_a_late_answer_counts_if_its_place_is_still_free(make_study, listener, wait):
    study = make_study(clips=1, votes_per_clip=2)
    slow = listener(study)
    wait(hours=1)
    listener(study).answer("bad")
    assert not Trial.objects.get(token=slow.trials[0]).has_place
    slow.answer("good")
    assert stored() == [("bad", 0, ""), ("good", 0, "")]
    assert listener(study).state == "done"


def test_a_late_answer_whose_place_was_refilled_is_kept_as_surplus(make_study, listener, wait):
    study = make_study(clips=1, votes_per_clip=1)
    slow = listener(study)
    wait(hours=1)
    listener(study).answer("bad")
    trial = slow.answer("good")
    slow.answer("bad", trial=trial, revision=1)
    assert stored() == [("bad", 0, ""), ("good", 0, SURPLUS), ("bad", 1, SURPLUS)]


def test_closing_lets_the_clip_in_hand_count_and_nothing_later(make_study, listener, wait):
    study = make_study()
    prompt, slow = listener(study), listener(study)
    set_state(study, "closed")
    trial = prompt.answer("good")
    wait(days=1)
    slow.answer("good")
    for _ in range(2):
        prompt.answer("bad", trial=trial, revision=1)
    assert prompt.state == "closed"
    assert stored() == [("good", 0, ""), ("good", 0, AFTER_CLOSING), ("bad", 1, AFTER_CLOSING)]
