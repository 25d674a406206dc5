import pytest

from analysis.errors import EarpanelError
from annotate.listening.models import Vote
from annotate.listening.revising import revise
from annotate.studies.definition import definition_of
from tests.annotate.conftest import TUNING

TONE = {"name": "tone", "prompt": "Tone?", "kind": "slider"}
AGE = {"name": "age", "prompt": "Age?", "kind": "number"}


def edit(study, **changes):
    return revise(study, definition_of(study) | changes)


def test_before_any_vote_everything_can_change(make_study, listener):
    study = make_study()
    rater = listener(study)
    edit(study, questions=[{"name": "better", "prompt": "?", "kind": "ab"}], seed=7)
    rater.resume()
    rater.finish({"better": 1})
    assert rater.row.rated == 6


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"questions": [TONE]}, "cannot be removed"),
        ({"questions": [TUNING | {"options": ["bad", "good"]}]}, "its options cannot change"),
        ({"questions": [TUNING | {"prompt": "Out of tune?"}]}, "its prompt cannot change"),
        ({"questions": [TUNING, {"name": "q", "prompt": "?", "kind": "ab"}]}, "kind of trial"),
        ({"groups": {}}, "has raters"),
        ({"groups": {"volunteer": {"votes_per_clip": 3, "access": "invite"}}}, "how they come"),
        ({"listening": {"even_loudness": False}}, "the sound's level"),
        ({"questionnaire": {"items": [AGE | {"prompt": "Height?"}]}}, "answered “age”"),
    ],
)
def test_an_edit_that_changes_what_votes_mean_is_refused(make_study, listener, changes, reason):
    study = make_study(more={"questionnaire": {"items": [AGE]}})
    rater = listener(study)
    rater.send("put", "steps/questionnaire", {"answers": {"age": 30}})
    rater.answer()
    before = definition_of(study)
    with pytest.raises(EarpanelError, match=reason):
        edit(study, title="Other", **changes)
    study.refresh_from_db()
    assert definition_of(study) == before


def test_more_votes_and_new_groups_open_their_places(make_study, listener):
    study = make_study(clips=2, votes_per_clip=1)
    listener(study).finish()
    expert = {"access": "invite", "votes_per_clip": 1, "invite": ["Ana"]}
    for _ in range(2):
        edit(study, groups={"volunteer": {"votes_per_clip": 2}, "expert": expert})
    for group in ("volunteer", "volunteer", "expert"):
        listener(study, group).finish()
    assert Vote.objects.count() == 6
    assert [link.invitee for link in study.groups.get(name="expert").links.all()] == ["Ana"]


def test_an_answer_from_a_page_opened_before_a_question_was_added_is_kept(make_study, listener):
    study = make_study()
    rater = listener(study)
    rater.answer()
    edition = rater.reply["edition"]
    edit(study, questions=[TONE, TUNING])
    assert [question.name for question in study.asked] == ["tone", "tuning"]
    rater.answer("bad", edition=edition)
    assert Vote.objects.count() == 2
    assert rater.reply["edition"] != edition
    assert rater.put(rater.trials[0], {"answers": {"tuning": "bad"}}).status_code == 400
