import io
import re

import krippendorff
import pandas as pd
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.listening.models import Rater
from annotate.listening.table import vote_table
from annotate.results.evidence import Evidence
from annotate.results.models import Report
from annotate.results.viewpoint import Viewpoint
from tests.annotate.conftest import TUNING
from tests.choir_study import TABLE, body, work

pytestmark = pytest.mark.usefixtures("no_figures")


def results(client, study, **query):
    response = client.get(f"/studies/{study.slug}/results/", query)
    assert response.status_code == 200
    return response


def names(client, study, **query):
    rows = client.get(f"/studies/{study.slug}/clips/", query).context["rows"]
    return [row["clip"].name for row in rows]


def test_the_page_has_the_table_alpha_by_group_and_clips_behind_each_cell(choir, owner):
    page = results(owner, choir)
    assert page.context["crossed"]["table"] == TABLE
    assert (page.context["crossed"]["rows"], page.context["crossed"]["stricter"]) == ("expert",) * 2
    votes = vote_table(choir.asked).query("group == 'volunteer'")
    counts = pd.crosstab(votes["clip"], votes["label"]).to_numpy()
    alphas = {alpha["name"]: alpha["value"] for alpha in page.context["alphas"]}
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert (alphas["expert"], alphas["volunteer"]) == (1, pytest.approx(expected))
    assert "In &lt;i&gt;tune" in page.text
    assert "<i>" not in page.text

    assert names(owner, choir, cell="1-0") == [f"take{n:02}" for n in range(1, 18, 3)]
    assert names(owner, choir, sort="disagreement")[-1] in ("take15", "take17")
    assert names(owner, choir, search="SINGER17") == ["take17"]
    points = page.context["points"]["marks"]
    assert sum(point["count"] for point in points) == 18
    assert len(names(owner, choir, point=points[0]["key"])) == points[0]["count"]

    link = re.search(r'href="([^"]+/consensus\.csv)"', page.text)[1]
    labels = pd.read_csv(io.BytesIO(body(owner.get(link))))
    assert labels.groupby("group")["label"].apply(lambda each: (each == "good").sum()).tolist() == [
        6,
        12,
    ]


def test_a_new_vote_moves_the_results_and_a_tie_is_shown_as_one(choir, owner, listener):
    results(owner, choir)
    work("intake")
    listener(choir).finish("bad")
    crossed = results(owner, choir).context["crossed"]
    # One of three had slipped on four of the takes that most volunteers call good.
    assert crossed["labels"] == ["good", "bad", "tie"]
    assert crossed["table"] == [[4, 0, 2], [4, 6, 2], [0, 0, 0]]


def test_a_page_that_cannot_wait_shows_the_earlier_results_as_such(choir, owner, settings):
    results(owner, choir)
    choir.mark_changed()
    settings.PAGE_PATIENCE_SECONDS = 0
    page = results(owner, choir)
    assert "Counting the newest votes" in page.text
    assert page.context["crossed"]["table"] == TABLE
    bar = re.search(r'hx-get="([^"]+/jobs/[^"]+)"', page.text)[1]
    assert owner.get(bar).status_code == 200
    assert owner.get(bar[:-1]).status_code == 404
    work("report")
    assert owner.get(bar)["HX-Trigger"] == "job-finished"


def test_excluding_a_rater_shows_both_ways_and_can_be_undone(choir, owner):
    rater = Rater.objects.get(name="simulated-volunteer-2")
    address = f"/studies/{choir.slug}/raters/{rater.pk}/exclusion/"
    assert owner.post(address, {"reason": "no"}).status_code == 400
    owner.post(address, {"reason": "left the room"})
    page = results(owner, choir)
    assert page.context["crossed"]["ties"] == 4
    assert "The results leave out 18 votes" in page.text
    assert results(owner, choir, everyone="yes").context["crossed"]["table"] == TABLE
    listed = owner.get(f"/studies/{choir.slug}/raters/", {"search": "volunteer-2"})
    assert "left the room" in listed.text
    assert listed.context["rows"][0]["found"]["votes"] == 18

    owner.post(address, {"undo": ""})
    assert results(owner, choir).context["crossed"]["table"] == TABLE
    assert [entry.what[:8] for entry in choir.log.all()] == ["undid th", "excluded"]


def test_pooling_is_marked_and_an_unknown_side_is_named(choir, owner):
    pooled = results(owner, choir, columns="expert+volunteer").context["crossed"]
    assert not pooled["independent"]
    assert "No group or rater called “choir”" in results(owner, choir, rows="choir").text


def test_before_there_are_enough_votes_the_page_says_what_is_missing(
    choir, make_study, owner, listener
):
    groups = {name: {"votes_per_clip": 3} for name in ("expert", "volunteer")}
    study = make_study(groups=groups)
    assert "Nobody has answered this question yet" in results(owner, study).text
    listener(study).finish()
    assert "So far only “volunteer” has any" in results(owner, study).text
    assert not study.questions.get().runs.exists()


QUESTIONS = {
    "scale": ({"options": [1, 2, 3]}, lambda n: str(n % 3 + 1), "Krippendorff"),
    "slider": ({}, lambda n: 7 * n % 100, "Krippendorff"),
    "several": ({"options": ["flat", "late"]}, lambda n: ["flat", "late"][n % 2 :], "q: late"),
    "text": ({}, lambda n: f"<b>{n}", "&lt;b&gt;1"),
    "passage": ({}, lambda n: [[1, 2.5]], "2 raters marked 8 passages"),
    "ab": ({}, lambda n: n % 2 + 1, "Bradley-Terry"),
}


@pytest.mark.parametrize("kind", QUESTIONS)
def test_every_kind_of_question_has_its_pages(choir, make_study, owner, listener, kind):
    settings, answer, expected = QUESTIONS[kind]
    groups = {name: {"votes_per_clip": 1} for name in ("expert", "volunteer")}
    study = make_study(
        questions=[{"name": "q", "prompt": "?", "kind": kind, **settings}], groups=groups
    )
    for group in groups:
        rater = listener(study, group)
        while rater.trials:
            rater.answer({"q": answer(rater.reply["answered"] + len(group))})
    assert expected in results(owner, study).text
    assert Report.objects.get(question__study=study).job.state == "done"
    for tab in ("clips", "raters", "runs", "exports", f"clips/{study.clips.first().pk}"):
        assert owner.get(f"/studies/{study.slug}/{tab}/", {"now": 1}).status_code == 200


def test_raters_can_be_split_by_what_they_said(choir, make_study, owner, listener):
    item = {"name": "sings", "prompt": "?", "options": ["yes", "never"]}
    study = make_study(votes_per_clip=4, more={"closing_questionnaire": {"items": [item]}})
    for said, label in [("yes", "bad"), ("never", "good")] * 2:
        rater = listener(study)
        rater.finish(label)
        Rater.objects.filter(key=rater.key).update(closing_questionnaire={"sings": said})
    crossed = results(owner, study, split="sings").context["crossed"]
    assert (crossed["rows"], crossed["columns"]) == ("volunteer: never", "volunteer: yes")
    assert crossed["table"] == [[0, 4], [0, 0]]


def test_pages_ask_no_more_of_the_database_as_a_study_grows(choir, make_study, owner, listener):
    counts = []
    for clips, raters in ((3, 2), (20, 4)):
        study = make_study(clips=clips, questions=[TUNING], votes_per_clip=raters)
        for _ in range(raters):
            listener(study).finish()
        results(owner, study)
        with CaptureQueriesContext(connection) as queries:
            for tab in ("results", "clips", "raters", "runs", "exports"):
                body(owner.get(f"/studies/{study.slug}/{tab}/"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("invited", "names", "sides"),
    [
        ("", ["public", "experts", "Expert guests"], ("experts+Expert guests", "public")),
        ("teachers", ["pupils", "teachers", "parents"], ("teachers", "pupils+parents")),
        ("", ["north", "south"], ("north", "south")),
    ],
)
def test_no_expert_is_counted_with_the_crowd(make_study, listener, invited, names, sides):
    access = {name: "invite" if name == invited else "link" for name in names}
    study = make_study(groups={n: {"votes_per_clip": 1, "access": access[n]} for n in names})
    for name in names:
        listener(study, name).finish()
    assert Evidence(study.asked[0], Viewpoint()).sides == sides
