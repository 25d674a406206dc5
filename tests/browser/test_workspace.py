"""A new user's way from an empty site to a report, and then to the API."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotate.archive import sample
from tests.browser.rating import Visitor
from tests.conftest import REPOSITORY

PASSWORD = "a long phrase of mine"
SLOW = 900_000  # milliseconds; background work yields to everything else on a busy machine
DROP = """(zone, names) => {
  const dataTransfer = new DataTransfer();
  for (const name of names) dataTransfer.items.add(new File(["not sound"], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Researcher(Visitor):
    def follow(self, *names):
        for name in names:
            self.page.get_by_role("link", name=name, exact=True).first.click()


@pytest.fixture(scope="module")
def synthesised(tmp_path_factory):
    """A folder with a few synthesised clips, their table, and simulated votes."""
    folder = tmp_path_factory.mktemp("synthesised")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sample, "SINGERS", 1)
        sample.write_sample(folder).unlink()
    return folder


@pytest.fixture
def recordings(request):
    try:
        return request.getfixturevalue("real_data") / "singing"
    except pytest.skip.Exception:
        return request.getfixturevalue("synthesised")


@pytest.fixture
def ana(site, new_page):
    """The site's owner, whose account the first test to ask for it creates."""
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(site.links["Create the owner's account"])
    page.get_by_label("Username").fill("ana")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Studies", exact=True)).to_be_visible()
    return Researcher(page)


def test_from_an_empty_site_to_a_downloaded_report(ana, new_page, recordings):
    page, clips = ana.page, len(list((recordings / "audio").iterdir()))
    ana.follow("New study")
    ana.press("Create the study")
    ana.follow("Add files")
    page.get_by_label("Choose a folder").set_input_files(recordings)
    page.locator("[name=votes]").set_input_files(recordings / "votes.csv")
    page.locator(".drop").first.evaluate(DROP, ["broken.wav"])
    ready = page.get_by_text(f"{clips} clips are ready, and 1 cannot be used")
    expect(ready).to_be_visible(timeout=SLOW)
    ana.sees("Used clips.csv as the clip table.")
    ana.inspect("files")

    ana.follow("Next steps", "Edit the design")
    ana.press("Add a question")
    added = page.locator(".rows > ol > li").last
    added.get_by_label("Short name").fill("remark")
    added.get_by_label("Question", exact=True).fill("Anything to add?")
    added.get_by_label("Answered with").select_option("text")
    expect(added.get_by_label("Options", exact=True)).to_be_hidden()
    added.get_by_label("Must be answered").uncheck()
    ana.inspect("design")
    ana.press("Save")
    ana.sees("Saved.")
    ana.follow("Groups")
    page.get_by_label("Votes per clip").nth(1).fill("15")
    ana.press("Save")
    ana.sees("Saved.")
    ana.follow("Listening and steps")
    page.get_by_label("Must be heard before answering").fill("0.5")
    ana.press("Save")
    ana.sees("Saved.")

    ana.follow("Overview", "Check and open")
    ana.sees("1 file cannot be used.")
    ana.press("Open the study")
    page.locator("section", has_text="one link for all").get_by_role("button", name="Copy").click()
    ana.sees("Copied")
    link = page.evaluate("navigator.clipboard.readText()")

    ana.follow("Overview")
    ana.sees("nobody has joined yet")
    volunteer = Visitor(new_page(phone=True))
    volunteer.page.goto(link)
    volunteer.begin().may_answer()
    volunteer.page.get_by_text("Out of tune").click()
    volunteer.press("Next")
    ana.sees("1 rating given here")
    ana.inspect("overview")

    ana.follow("Exports")
    ana.press("Prepare the report")
    with page.expect_download(timeout=SLOW) as download:
        page.get_by_role("link", name="Download the report").click(timeout=SLOW)
    report = Path(download.value.path()).read_text()
    assert "Contingency table" in report
    assert f"{clips} clips" in report


def test_the_docs_page_and_the_docs_script_work(ana, site, synthesised):
    ana.follow("Account")
    ana.page.get_by_label("What is it for?").fill("laptop")
    ana.press("Make a token")
    token = ana.page.get_by_label("Your new token").input_value()
    ana.follow("API's documentation")
    ana.page.get_by_text("Join by a link").click()
    ana.sees("recruiter_id")

    script = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/api.md").read_text(), re.S)[1]
    settings = {"EARPANEL_SITE": site.url, "EARPANEL_TOKEN": token, "NO_PROXY": "127.0.0.1"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=synthesised,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=SLOW / 1000,
    )
    assert done.returncode == 0, done.stderr
    assert f"{site.url}/join/" in done.stdout
    assert "Krippendorff" in done.stdout
