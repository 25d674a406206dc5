import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.listening.exclusion import exclude
from tests.annotate.cast import cast_of


def progress(cast):
    return cast.viewer.api("get", "progress/").json()


def test_a_draft_leads_its_editor_through_the_next_steps(make_study):
    cast = cast_of(make_study(state="draft"))
    assert "Check and open" in cast.editor.page().text
    assert "Check and open" not in cast.viewer.page().text


def test_progress_counts_answers_but_neither_holds_nor_excluded_raters(cast, listener):
    first, second, third = (listener(cast.study) for _ in range(3))
    assert progress(cast)["groups"][0]["gathered"] == 0
    first.finish()
    second.finish()
    third.answer()
    counts = {"raters": 3, "active": 1, "clips": 4, "complete": 1, "gathered": 9, "wanted": 12}
    assert progress(cast)["groups"] == [{"name": "volunteer", **counts}]
    exclude(first.row, "asleep")
    assert progress(cast)["groups"][0]["gathered"] == 5


@pytest.mark.parametrize(
    ("gap", "period", "votes"),
    [
        (timedelta(minutes=2), "minute", [2, 0, 1]),
        (timedelta(hours=2), "10 minutes", [2, *[0] * 11, 1]),
        (timedelta(hours=20), "hour", [2, *[0] * 19, 1]),
        (timedelta(days=5), "day", [2, 0, 0, 0, 0, 1]),
        (timedelta(weeks=20), "week", [2, *[0] * 19, 1]),
    ],
)
def test_votes_over_time_fall_in_their_periods(cast, listener, gap, period, votes):
    rater = listener(cast.study)
    for _ in range(3):
        last = rater.answer()
    start = rater.row.consented_at
    rater.row.trials.exclude(answered_at=None).update(answered_at=start)
    rater.row.trials.filter(token=last).update(answered_at=start + gap)
    cast.study.groups.get().raters.update(active_at=start + gap)
    over_time = progress(cast)["votes_over_time"]
    assert (over_time["period"], [each["votes"] for each in over_time["periods"]]) == (
        period,
        votes,
    )
    assert cast.viewer.page().text.count("<rect") == 2


def test_raters_who_fall_silent_have_left_at_their_step(make_study, listener, wait):
    cast = cast_of(make_study(more={"steps": {"volume": True}}))
    _, quitter, finisher = (listener(cast.study) for _ in range(3))
    for rater in (quitter, finisher):
        rater.send("put", "steps/volume")
    quitter.answer()
    finisher.finish()
    wait(hours=1)
    listener(cast.study)
    drop_out = progress(cast)["drop_out"]
    steps = [(s["step"], s["reached"], s["active"], s["left"]) for s in drop_out["steps"]]
    assert steps == [("volume", 4, 1, 1), ("rating", 2, 0, 1)]
    assert drop_out["outcomes"] == {"unfinished": 3, "completed": 1}
    assert drop_out["rated_before_leaving"] == 1


def test_playback_faults_and_hasty_raters_are_shown(cast, listener):
    deaf, hasty = listener(cast.study), listener(cast.study)
    (clip,) = deaf.clips
    deaf.put(deaf.trials[0], {"fault": "<b>decode</b>"})
    hasty.finish()
    found = progress(cast)
    assert [(fault["clip"], fault["reports"]) for fault in found["faults"]] == [(clip, 1)]
    assert [rater["rater"] for rater in found["flagged"]] == [hasty.row.name]
    assert "&lt;b&gt;decode" in cast.viewer.page().text


def test_the_page_is_sent_again_only_once_it_has_changed(cast, listener):
    seen = re.search(r'"Seen": "(\w+)"', cast.viewer.page().text)[1]
    asking = {"headers": {"HX-Request": "true", "Seen": seen}}
    assert cast.viewer.page(**asking).status_code == 204
    listener(cast.study).answer()
    part = cast.viewer.page(**asking).text
    assert "1 rater gave consent" in part
    assert "<html" not in part


def test_more_clips_raters_and_studies_take_no_more_queries(make_study, listener):
    cast = cast_of(make_study(access="invite"))
    pages = ["/", "", "files/", "links/", "check/", "team/", "design/groups/", "design/checks/"]

    def queries():
        counts = {}
        for path in pages * 2:
            with CaptureQueriesContext(connection) as made:
                assert cast.owner.page(path).status_code == 200
            counts[path] = len(made)
        return counts

    listener(cast.study).answer()
    few = queries()
    larger = make_study(clips=60, access="invite", votes_per_clip=7)
    for person in (cast.owner, cast.editor, cast.viewer, cast.outsider):
        larger.members.create(user=person.user, role=3)
    for link in larger.groups.get().links.all():
        listener(larger, link=link).answer()
    cast.owner.slug = larger.slug
    assert queries() == few
