"""The optional steps, a recruiter, Spanish, the preview, and Firefox."""

import os

from django.test import RequestFactory
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from analysis.trials import headphones
from annotate.listening import steps
from annotate.listening.models import Rater, Tally, Trial
from annotate.listening.preview import start_preview
from annotate.listening.rater_table import approval_rows, rater_rows
from annotate.studies.building import set_state
from tests.browser.rating import *  # noqa: F403
from tests.browser.rating import TUNING, VOLUNTEERS, Visitor, votes
from tests.services import free_port

EVERY_STEP = """
thanks = "We study how people hear tuning."
[steps]
volume = true
headphones = true
break_every = 1
[questionnaire]
background = true
[[closing_questionnaire.items]]
name = "hard"
prompt = "What was hard?"
kind = "text"
[[training]]
clip = "Practice.wav"
answers = { tuning = "bad" }
feedback = "The last note sinks."
"""
PROLIFIC = 'recruiter = { kind = "prolific", completion_code = "C1A2", screened_out_code = "NO" }\n'
CLIPS = ("a", "b", "practice")


def test_a_recruited_rater_walks_every_step(open_study, visit):
    study = open_study(EVERY_STEP + TUNING + VOLUNTEERS + PROLIFIC, clips=CLIPS)
    rater = visit(study.link + "?PROLIFIC_PID=5f3c9&STUDY_ID=1")
    page = rater.page
    rater.press("I agree to take part")
    rater.is_at("About you")
    rater.press("Continue")
    rater.is_at("About you")
    page.get_by_role("spinbutton").fill("4")
    for item in page.locator("[data-step=questionnaire] fieldset").all():
        item.get_by_role("radio").first.check()
    rater.inspect("questionnaire")
    rater.press("Continue")
    rater.is_at("Set your volume")
    rater.press("Play")
    expect(rater.button("Pause")).to_be_visible()
    rater.inspect("volume")
    rater.press("The volume is right")

    rater.is_at("Headphone check")
    rater.inspect("headphones")
    page.evaluate("document.querySelector('audio').defaultPlaybackRate = 16")
    rater.press("Start the check")
    for number, name in enumerate(steps.headphone_sounds(Rater.objects.get()), 1):
        rater.sees(f"Sound {number} of 6")
        if number == 1:
            expect(rater.button("First")).to_be_enabled()
            rater.inspect("headphone-trial")
        rater.press(["First", "Second", "Third"][headphones.target(steps.headphone_seed(name)) - 1])
    page.evaluate("document.querySelector('audio').defaultPlaybackRate = 1")

    rater.press("Start listening")
    rater.is_at("Practice")
    rater.press("good")
    for words in ("Not quite", "Expected answer: bad", "The last note sinks."):
        rater.sees(words)
    rater.inspect("feedback")
    rater.leave_feedback()
    rater.press("Begin")
    rater.is_at("Clip 1")
    rater.press("good")
    rater.is_at("Time for a break")
    rater.inspect("break")
    rater.press("Continue", "bad")
    page.get_by_label("What was hard?").fill("Nothing")
    rater.press("Continue")
    rater.sees("We study how people hear tuning.")
    rater.sees("C1A2")
    back = page.get_by_role("link", name="Return to Prolific")
    expect(back).to_have_attribute("href", "https://app.prolific.com/submissions/complete?cc=C1A2")
    rater.inspect("recruited")

    (row,) = rater_rows(study)
    assert (row["years_of_training"], row["hard"], row["headphones"]) == ("4", "Nothing", "passed")
    assert votes(study)["purpose"].tolist() == ["training", "rating", "rating"]
    assert approval_rows(study)[0][:2] == ("5f3c9", "completed")


def test_a_rater_whose_link_lacks_their_id_types_it(open_study, visit):
    study = open_study(TUNING + VOLUNTEERS + PROLIFIC, clips=("a",))
    rater = visit(study.link + "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}")
    for typed, reply in (("my id?", "That is not a participant id"), (" 5f3c9 ", "How it works")):
        rater.page.get_by_label("Your participant id").fill(typed)
        rater.press("I agree to take part")
        rater.sees(reply)
    assert Rater.objects.get().recruiter_id == "5f3c9"


def test_a_study_in_spanish(open_study, visit):
    study = open_study('ready_made = "tuning"\nlanguage = "es"' + VOLUNTEERS, clips=("a",))
    rater = visit(study.link)
    expect(rater.page.locator("html")).to_have_attribute("lang", "es")
    rater.press("Acepto participar", "Empezar a escuchar")
    expect(rater.button("Desafinado")).to_be_enabled()
    rater.inspect("spanish")
    rater.press("Desafinado")
    rater.is_at("Gracias")
    assert votes(study)["label"].tolist() == ["bad"]
    assert Rater.objects.get().consent.startswith("Escucharás")


def test_a_preview_walks_a_draft_and_stores_nothing(
    open_study, new_page, live_server, admin_client
):
    study = open_study(EVERY_STEP + TUNING + VOLUNTEERS, clips=CLIPS)
    set_state(study, "draft")
    request = RequestFactory().get("/")
    request.session = admin_client.session
    address = live_server.url + start_preview(request, study.groups.get())
    request.session.save()
    researcher = Visitor(new_page())
    cookie = {"name": "sessionid", "value": request.session.session_key, "url": live_server.url}
    researcher.page.context.add_cookies([cookie])
    researcher.page.goto(address)
    researcher.press("I agree to take part")
    for heading in ("About you", "Set your volume", "Headphone check"):
        researcher.is_at(heading)
        researcher.press("Skip this step")
    researcher.press("Start listening", "bad")
    researcher.sees("That is right")
    researcher.inspect("preview")
    researcher.leave_feedback()
    researcher.press("Begin", "good", "Continue", "good")
    researcher.is_at("A few last questions")
    researcher.press("Skip this step")
    researcher.is_at("Thank you")
    assert (Rater.objects.count(), Trial.objects.count()) == (0, 0)
    assert not Tally.objects.exclude(taken=0).exists()


def test_the_plain_path_in_firefox(open_study, program, tmp_path):
    # Playwright asks for commands that Firefox's long-term release lacks; Marionette is Mozilla's.
    path = program(os.environ.get("EARPANEL_FIREFOX"), "firefox-esr", "firefox")
    study = open_study(clips=("a", "b"))
    own = {"port": free_port(), "gecko_log": str(tmp_path / "firefox.log")}
    firefox = Marionette(bin=path, headless=True, **own)

    def once_ready(words, tag="button"):
        def ready(_):
            found = firefox.find_elements(By.XPATH, f"//{tag}[contains(., '{words}')]")
            return next((e for e in found if e.is_displayed() and e.is_enabled()), None)

        return Wait(firefox, timeout=30).until(ready, message=words)

    try:
        firefox.start_session()
        firefox.navigate(study.link)
        for words in ("I agree", "Start listening", "good", "bad"):
            once_ready(words).click()
        once_ready("Thank you", "h1")
    finally:
        firefox.cleanup()
    assert votes(study)[["label", "hasty"]].to_numpy().tolist() == [["good", "no"], ["bad", "no"]]
