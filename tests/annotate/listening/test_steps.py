import pytest

from analysis.trials import headphones
from annotate.listening.exclusion import include
from annotate.listening.models import Tally, Trial
from annotate.listening.rater_table import rater_columns, rater_rows
from annotate.listening.steps import headphone_seed

AGREE = {"kind": "scale", "options": [1, 2, 3, 4, 5], "subscale": "zeal"}
ITEMS = [
    {"name": "age", "prompt": "Age?", "kind": "number", "low": 0},
    {"name": "keen", "prompt": "I am keen.", **AGREE},
    {"name": "bored", "prompt": "I am bored.", **AGREE, "reverse": True},
]
ASKING = {"questionnaire": {"items": ITEMS}, "eligibility": [{"item": "age", "low": 18}]}
CLOSING = {"closing_questionnaire": {"items": [{"name": "group", "prompt": "?", "kind": "text"}]}}
SAID = {"age": "30,5", "keen": 5, "bored": 2}


def check(rater, *, wrong=0):
    step = rater.reply["step"]
    names = [sound["url"].split("/")[-2] for sound in step["sounds"]]
    answers = [headphones.target(headphone_seed(name)) for name in names]
    answers[:wrong] = [answer % 3 + 1 for answer in answers[:wrong]]
    body = {"attempt": step["attempt"], "answers": answers}
    rater.send("put", "steps/headphones", body)
    return body


def test_the_steps_come_in_order_and_hold_no_place(make_study, listener):
    training = [{"clip": "secret-0", "answers": {"tuning": "bad"}, "feedback": "Flat."}]
    more = ASKING | CLOSING | {"steps": {"volume": True, "headphones": True}, "training": training}
    study = make_study(more=more)
    rater = listener(study)
    assert (rater.state, rater.step, rater.trials) == ("rating", "questionnaire", [])
    rater.send("put", "steps/volume")
    assert rater.step == "questionnaire"
    for answers in (SAID, SAID | {"keen": 1}):
        rater.send("put", "steps/questionnaire", {"answers": answers})
    rater.send("put", "steps/volume")
    check(rater)
    assert [each["training"] for each in rater.reply["trials"]] == [
        {"answers": {"tuning": "bad"}, "feedback": "Flat."}
    ]
    assert not Tally.objects.exclude(taken=0).exists()
    rater.finish()
    assert (rater.step, rater.reply["answered"]) == ("closing_questionnaire", 3)
    rater.send("put", "steps/closing_questionnaire", {"answers": {"group": "a choir"}})
    assert rater.state == "done"

    (row,) = rater_rows(study)
    assert list(row) == list(rater_columns(study))
    assert (row["age"], row["subscale: zeal"], row["headphones"]) == ("30.5", 4.5, "passed")
    assert (row["group"], row["item: group"], row["step"]) == ("volunteer", "a choir", "end")


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        (SAID | {"age": "old"}, "“age” needs a number"),
        (SAID | {"age": -1}, "within its limits"),
        (SAID | {"keen": 6}, "one of its options"),
        (SAID | {"name": "x"}, "no item “name”"),
        ({}, "needs an answer"),
        ([], "by the name of each item"),
    ],
)
def test_a_bad_questionnaire_is_refused_with_its_cause(make_study, listener, answers, cause):
    rater = listener(make_study(more=ASKING))
    address = "/api/v1/steps/questionnaire/"
    response = rater.client.put(address, {"answers": answers}, content_type="application/json")
    assert cause in response.json()["detail"]
    assert rater.row.questionnaire == {}


def test_someone_who_is_not_eligible_cannot_answer_again(make_study, listener):
    rater = listener(make_study(more=ASKING))
    for age in (17, 18):
        rater.send("put", "steps/questionnaire", {"answers": SAID | {"age": age}})
        assert rater.state == "screened_out"
    assert (rater.row.step, rater.row.questionnaire["age"]) == ("questionnaire", "17")


@pytest.mark.parametrize(("wrong", "state"), [(0, "rating"), (1, "screened_out")])
def test_the_headphone_check_has_two_attempts_with_new_sounds(make_study, listener, wrong, state):
    rater = listener(make_study(more={"steps": {"headphones": True}}))
    first = rater.reply["step"]["sounds"]
    rater.send("put", "steps/headphones", check(rater, wrong=1))  # a retry uses no attempt
    assert rater.reply["step"]["attempt"] == 2
    assert not any(sound in first for sound in rater.reply["step"]["sounds"])
    check(rater, wrong=wrong)
    assert (rater.state, rater.row.headphone_scores) == (state, [5, 6 - wrong])
    include(rater.row)
    rater.resume()
    assert rater.trials


def test_only_the_servers_own_headphone_sounds_are_served(client, make_study, listener):
    url = listener(make_study(more={"steps": {"headphones": True}})).reply["step"]["sounds"][0][
        "url"
    ]
    assert client.get(url).getvalue() == headphones.sound(headphone_seed(url.split("/")[-2]))
    assert client.get(url[:-3] + "/").status_code == 404


def test_a_full_study_asks_no_questionnaire(make_study, listener):
    rater = listener(make_study(votes_per_clip=0, more=ASKING | CLOSING))
    assert (rater.state, rater.reply["outcome"]) == ("done", "no clips left")


def test_a_volunteer_can_finish_early_and_go_on_later(make_study, listener):
    rater = listener(make_study(more=CLOSING))
    rater.answer()
    rater.send("put", "stop")
    assert rater.step == "closing_questionnaire"
    assert not Trial.objects.exclude(hold_until=None).exists()
    rater.send("put", "steps/closing_questionnaire", {"answers": {"group": "none"}})
    assert rater.reply["outcome"] == "completed"
    rater.send("delete", "stop")
    rater.finish()
    assert (rater.state, rater.row.rated) == ("done", 4)
