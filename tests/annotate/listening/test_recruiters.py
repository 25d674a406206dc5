import pytest

from annotate.listening.exclusion import exclude
from annotate.listening.models import Rater, Tally, Vote
from annotate.listening.rater_table import approval_rows, rater_rows
from annotate.listening.recruiters import address_to_hand_out
from annotate.listening.table import revision_of, vote_table
from annotate.studies.building import set_state

PROLIFIC = {
    "kind": "prolific",
    "completion_code": "OK",
    "screened_out_code": "NO",
    "full_code": "FULL",
}
CREDIT = (
    "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="
)


@pytest.mark.parametrize(
    ("recruiter", "query", "way_back"),
    [
        (
            PROLIFIC,
            "PROLIFIC_PID={{%PROLIFIC_PID%}}",
            {"code": "OK", "url": "https://app.prolific.com/submissions/complete?cc=OK"},
        ),
        (
            {"kind": "sona", "return_url": CREDIT + "XXXX"},
            "survey_code=%SURVEY_CODE%",
            {"url": CREDIT + "a%2Bb"},
        ),
        (
            {"kind": "other", "id_parameter": "who", "return_url": "https://lab.example/{id}/done"},
            "who=ID",
            {"url": "https://lab.example/a%2Bb/done"},
        ),
    ],
)
def test_a_rater_is_sent_back_only_at_the_end(make_study, listener, recruiter, query, way_back):
    rater = listener(make_study(recruiter=recruiter), recruiter_id="a+b")
    assert address_to_hand_out(rater.link).endswith(f"/?{query}")
    rater.send("put", "stop")
    assert (rater.state, rater.reply.get("return")) == ("rating", None)
    rater.finish()
    assert rater.reply["return"] == way_back


@pytest.mark.parametrize("given", ["", "{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "ID", "x" * 300])
def test_nobody_joins_without_a_real_id(client, make_study, given):
    token = make_study(recruiter=PROLIFIC).groups.get().links.get().token
    body = {"consent": True, "recruiter_id": given}
    response = client.post(f"/api/v1/join/{token}/", body, content_type="application/json")
    assert (response.status_code, Rater.objects.count()) == (400, 0)


def test_one_id_is_one_rater_in_the_whole_study(make_study, listener):
    group = {"votes_per_clip": 3, "recruiter": PROLIFIC}
    study = make_study(groups={"one": group, "two": group})
    first = listener(study, "one", recruiter_id="5F3c", nonce="phone")
    assert listener(study, "two", recruiter_id="5f3c ", nonce="laptop").key == first.key


def test_each_outcome_has_its_code_and_only_the_approval_export_has_ids(make_study, listener, wait):
    study = make_study(clips=1, votes_per_clip=1, recruiter=PROLIFIC)
    raters = {"pid-out": listener(study, recruiter_id="pid-out")}
    exclude(raters["pid-out"].row, "a bot")
    raters["pid-done"] = listener(study, recruiter_id="pid-done")
    wait(seconds=90)
    raters["pid-done"].finish()
    exclude(raters["pid-done"].row, "random")  # they are still paid, and get no more work
    for rater in raters.values():
        rater.resume()
    assert [rater.reply["return"]["code"] for rater in raters.values()] == ["NO", "OK"]
    assert approval_rows(study)[0] == ("pid-done", "completed", 1.5)
    assert "pid-" not in str(rater_rows(study)) + vote_table(study.asked).to_csv()


def test_a_rater_who_finds_no_clip_or_tires_of_waiting_is_not_stranded(make_study, listener):
    study = make_study(clips=1, votes_per_clip=1, recruiter=PROLIFIC)
    holder, waiting = (listener(study, recruiter_id=name) for name in "ab")
    waiting.send("put", "stop")
    holder.finish()
    for rater in (waiting, listener(study, recruiter_id="c")):
        assert rater.reply["return"]["code"] == "FULL"


def test_closing_the_study_still_gives_those_at_work_their_code(make_study, listener):
    study = make_study(recruiter=PROLIFIC)
    rater = listener(study, recruiter_id="a")
    set_state(study, "closed")
    rater.answer()
    assert (rater.reply["outcome"], rater.reply["return"]["code"]) == ("cut short by closing", "OK")


def test_withdrawing_erases_everything_and_the_id_cannot_vote_again(make_study, listener):
    items = [{"name": "age", "prompt": "?", "kind": "number"}]
    study = make_study(recruiter=PROLIFIC, more={"questionnaire": {"items": items}})
    rater = listener(study, recruiter_id="a")
    rater.send("put", "steps/questionnaire", {"answers": {"age": 30}})
    rater.answer()
    held, before = rater.trials[0], revision_of(study)
    rater.send("delete", "rater")
    assert rater.put(held, {"answers": {"tuning": "good"}}).status_code == 404
    assert (Vote.objects.count(), Tally.objects.exclude(taken=0).count()) == (0, 0)
    assert rater_rows(study)[0]["age"] is None
    assert revision_of(study) != before
    assert listener(study, recruiter_id="a").reply["outcome"] == "withdrew"
