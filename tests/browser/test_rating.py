"""The plain path, and what bad connections, second tabs and second thoughts do to it."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from annotate.listening.exclusion import exclude
from annotate.listening.joining import revoke
from annotate.listening.models import Rater, Trial, Vote
from annotate.listening.rater_table import playback_faults
from annotate.listening.revising import revise
from annotate.studies.building import set_state
from annotate.studies.definition import definition_of
from tests.annotate.conftest import Listener
from tests.browser.rating import *  # noqa: F403
from tests.browser.rating import TUNING, VOLUNTEERS, votes

MOST_BYTES = 60_000


def test_a_volunteer_rates_by_thumb_with_one_request_a_vote(open_study, visit):
    study = open_study(seconds=0.8)
    rater = visit(study.link)
    rater.is_at("Is it in tune\\?")
    rater.inspect("consent")
    rater.press("I agree to take part")
    rater.is_at("How it works")
    rater.inspect("instructions")
    requests = []
    rater.page.on("request", lambda request: requests.append(request))
    rater.press("Start listening")
    expect(rater.button("good")).to_be_disabled()
    rater.may_answer()
    rater.inspect("choice")
    for number, label in enumerate(["good", "bad", "good"], 1):
        rater.is_at(f"Clip {number}")
        rater.button(label).tap()
    rater.is_at("Thank you")
    rater.sees("All answers saved")
    rater.inspect("thanks")

    table = votes(study)
    assert table["label"].tolist() == ["good", "bad", "good"]
    assert sorted(table["clip"]) == ["a", "b", "c"]
    assert set(table["hasty"]) == {"no"}
    assert table["plays"].tolist() == [1, 1, 1]
    assert table["heard_seconds"].between(0.65, 0.9).all()
    assert [request.method for request in requests if "/api/" in request.url] == ["PUT"] * 3


def test_the_heaviest_page_is_light_and_all_its_own(open_study, new_page):
    study = open_study(TUNING.replace('options = ["good", "bad"]', 'kind = "passage"') + VOLUNTEERS)
    page, responses = new_page(), []
    page.on("response", lambda response: responses.append(response))
    page.goto(study.link)
    expect(page.locator("#agree")).to_be_visible()
    code = [each for each in responses if each.url.endswith((".js", ".css"))]
    assert any(each.url.endswith("passages.js") for each in code)
    assert sum(len(each.body()) for each in code) <= MOST_BYTES
    assert {urlsplit(each.url).netloc for each in responses} == {urlsplit(study.link).netloc}


def test_the_keyboard_alone_rates_replays_and_corrects(open_study, visit):
    study = open_study(clips=("a", "b"), seconds=2)
    rater = visit(study.link, phone=False)
    keys = rater.page.keyboard
    for heading in ("Is it in tune\\?", "How it works"):
        rater.is_at(heading)
        keys.press("Tab")
        keys.press("Enter")
    keys.press("1")  # too early
    rater.may_answer()
    expect(rater.button("Play")).to_be_focused()
    keys.press("Space")
    expect(rater.button("Pause")).to_be_visible()
    keys.press("2")
    rater.is_at("Clip 2")
    rater.button("Change last answer").press("Enter")
    rater.is_at("Your last answer")
    expect(rater.button("bad")).to_have_attribute("aria-pressed", "true")
    rater.may_answer()
    rater.inspect("correction")
    keys.press("1")
    rater.is_at("Clip 2")
    rater.may_answer()
    keys.press("2")
    rater.is_at("Thank you")
    assert votes(study)[["label", "plays"]].to_numpy().tolist() == [["good", 2], ["bad", 1]]
    assert Vote.objects.count() == 3


def test_answers_wait_out_a_dead_connection_and_a_reload_and_are_sent_once(open_study, visit):
    study = open_study(clips=("a", "b", "c", "d"))
    rater = visit(study.link).begin()
    page = rater.page
    rater.may_answer()
    page.context.set_offline(True)
    rater.press("good")
    rater.is_at("Clip 2")
    rater.press("bad")
    rater.sees("Answers waiting on this device: 2")
    rater.is_at("One moment")
    assert not page.get_by_text("All answers saved").is_visible()
    page.wait_for_timeout(600)
    rater.inspect("offline")
    assert not Vote.objects.exists()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/api/v1/trials/*/", lose_the_reply)
    page.context.set_offline(False)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    rater.sees("Answers waiting on this device: 2")
    assert Vote.objects.count() == 1
    page.unroute_all(behavior="wait")
    rater.sees("All answers saved")
    rater.is_at("Clip 3")
    assert votes(study)[["label", "hasty"]].to_numpy().tolist() == [["good", "no"], ["bad", "no"]]


def test_a_busy_server_is_asked_again(open_study, visit):
    study = open_study(clips=("a",))
    rater = visit(study.link)
    for path, status in (("join", 429), ("trials", 503)):
        refuse = lambda route, _, status=status: route.fulfill(status=status, json={})  # noqa: E731
        rater.page.route(f"**/api/v1/{path}/*/", refuse, times=1)
    rater.begin().press("good")
    rater.is_at("Thank you")
    assert Vote.objects.count() == 1


def test_a_second_tab_and_a_second_device_carry_on_as_the_same_rater(open_study, visit):
    study = open_study()
    first = visit(study.link).begin()
    second = type(first)(first.page.context.new_page())
    second.page.goto(study.link)
    second.press("Play")
    second.may_answer()
    first.press("good")
    first.sees("All answers saved")
    second.press("bad")  # the same trial, which keeps its first answer
    second.is_at("Clip 2")
    second.press("Help")
    second.inspect("help")
    laptop = visit(second.page.locator("#link-help").input_value(), phone=False)
    laptop.is_at("Clip 2")
    assert "#" not in laptop.page.url
    assert (Rater.objects.count(), votes(study)["label"].tolist()) == (1, ["good"])


def test_a_clip_that_will_not_play_is_passed_on_and_reported(open_study, visit):
    study = open_study(clips=("a",))
    rater = visit(study.link)
    rater.page.route("**/sound/**", lambda route: route.fulfill(body="not sound"))
    rater.begin().sees("The sound did not load")
    rater.press("I can't hear this")
    rater.inspect("unheard")
    rater.press("Skip this one")
    rater.is_at("Sorry that it did not work")
    (report,) = playback_faults(study)
    assert report["clip"] == "a"
    assert report["fault"].startswith("error 4")
    assert study.groups.get().tallies.get().taken == 0


def test_the_last_rater_waits_for_an_abandoned_clip(open_study, visit):
    study = open_study(TUNING + VOLUNTEERS.replace("3", "1"), clips=("a",))
    Listener(study)
    rater = visit(study.link)
    rater.press("I agree to take part")
    rater.is_at("No clip is free just now")
    rater.inspect("waiting")
    Trial.objects.update(hold_until=Trial.objects.get().given_at)
    rater.page.evaluate("dispatchEvent(new Event('focus'))")
    rater.press("Start listening", "good")
    rater.is_at("Thank you")


def test_withdrawing_asks_first_and_erases(open_study, visit):
    study = open_study()
    rater = visit(study.link).begin()
    rater.press("good")
    rater.sees("All answers saved")
    rater.press("Help", "Withdraw and erase my answers")
    rater.inspect("withdrawing")
    rater.press("Keep my answers")
    assert Vote.objects.count() == 1
    rater.press("Help", "Withdraw and erase my answers", "Erase my answers")
    rater.is_at("You have withdrawn")
    assert not Trial.objects.exists()
    assert not rater.page.get_by_text("All answers saved").is_visible()
    assert rater.page.evaluate("localStorage.length") == 0


def test_an_edit_reaches_an_open_page_and_loses_no_answer(open_study, visit):
    study = open_study()
    rater = visit(study.link).begin()
    rater.may_answer()
    definition = definition_of(study)
    definition["questions"].append({"name": "tone", "prompt": "And the tone?", "kind": "slider"})
    revise(study, definition)
    rater.press("good")
    rater.sees("And the tone?")
    rater.is_at("Clip 2")
    assert votes(study)["label"].tolist() == ["good"]


def test_each_ending_says_what_happened(open_study, visit):
    study = open_study()
    rater = visit(study.link).begin()
    rater.press("good")
    rater.sees("All answers saved")
    rater.press("Help", "Finish now")
    rater.is_at("Thank you")
    rater.press("Listen to more clips")
    rater.is_at("Clip 2")
    exclude(Rater.objects.get(), "a bot")
    rater.press("bad")
    rater.sees("has ended early")
    set_state(study, "closed")
    visit(study.link).is_at("This study is not open")
    revoke(study.groups.get().links.get())
    rater.page.reload()
    rater.is_at("This link does not work")
    rater.inspect("revoked")
    assert Vote.objects.count() == 2
