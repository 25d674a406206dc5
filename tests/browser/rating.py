"""Small studies served from this process, and a visitor who takes part in them."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotate.archive.study_file import create_and_take_in
from annotate.listening.table import vote_table

RATE = 44_100
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
TUNING = """
[[questions]]
name = "tuning"
prompt = "Does the singer stay in tune?"
options = ["good", "bad"]
"""
VOLUNTEERS = "\n[groups.volunteer]\nvotes_per_clip = 3\n"


def write_tones(folder, names, seconds):
    time = np.arange(round(seconds * RATE)) / RATE
    for number, name in enumerate(names):
        swell = np.sin(np.pi * time / seconds * (number + 2)) ** 2
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        tone = 0.2 * swell * np.sin(2 * np.pi * (220 + 30 * number) * time)
        soundfile.write(folder / f"{name}.wav", tone, RATE)


@pytest.fixture(scope="module", autouse=True)
def database_beside_playwright():
    """Django takes Playwright's event loop for asynchronous code of ours."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield


@pytest.fixture
def open_study(live_server, tmp_path):
    def make(text=TUNING + VOLUNTEERS, *, clips=("a", "b", "c"), seconds=0.5):
        write_tones(tmp_path / "audio", clips, seconds)
        path = tmp_path / "study.toml"
        path.write_text(f'title = "Is it in tune?"\nclips = "audio"\nseed = 1\n{text}')
        study = create_and_take_in(path, opened=True)
        study.link = live_server.url + study.groups.first().links.first().get_absolute_url()
        return study

    return make


@pytest.fixture
def visit(new_page):
    def arrive(address, *, phone=True, **options):
        page = new_page(phone=phone, **options)
        page.goto(address)
        return Visitor(page)

    return arrive


def votes(study):
    return vote_table(study.asked)


class Visitor:
    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def is_at(self, heading):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(re.compile(f"^{heading}$"))

    def begin(self):
        self.press("I agree to take part", "Start listening")
        return self

    def leave_feedback(self):
        self.page.wait_for_timeout(400)  # an earlier press is taken for half of a double tap
        self.press("Continue")

    def may_answer(self):
        expect(self.page.locator("#hint")).to_have_text("You can answer now.")
        questions = self.page.locator("#questions > fieldset")
        expect(questions.first).to_have_js_property("disabled", False)

    def inspect(self, name):
        """It passes axe and fits a small phone. EARPANEL_SCREENSHOTS names a folder for views."""
        page = self.page
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            rules = WCAG if scheme == "light" else ["color-contrast"]
            only = {"type": "tag" if scheme == "light" else "rule", "values": rules}
            options = {"runOnly": only, "resultTypes": ["violations"]}
            assert page.evaluate("async (how) => (await axe.run(how)).violations", options) == []
        size = page.viewport_size
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        if folder := os.environ.get("EARPANEL_SCREENSHOTS"):
            for width, height in ((390, 780), (1000, 780)):
                page.set_viewport_size({"width": width, "height": height})
                for scheme in ("dark", "light"):
                    page.emulate_media(color_scheme=scheme)
                    page.screenshot(
                        path=Path(folder) / f"{name}-{width}-{scheme}.png", full_page=True
                    )
        page.set_viewport_size(size)
