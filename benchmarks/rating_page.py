"""The rating page in Chromium: its weight, its requests, and the time to the next clip.

python -m benchmarks.rating_page DATA
"""

import shutil
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.measuring import data_folder, hardware, print_table
from tests.served import Site

ANSWERS = 25
STUDY = """
title = "Benchmark"
clips = "{clips}"
[listening]
require = 1.5
[groups.volunteer]
votes_per_clip = 9
[[questions]]
name = "q"
prompt = "In tune?"
"""
KINDS = {
    "choice": 'options = ["good", "bad"]',
    "passage": 'kind = "passage"',
    "mushra": 'kind = "mushra"',
}
CONNECTIONS = {
    "local": None,
    "4 Mbit/s, 150 ms": {"latency": 150, "downloadThroughput": 5e5, "uploadThroughput": 1e5},
}
# From the press on an answer to the audio element's saying that the next clip is playing.
STOPWATCH = """() => {
    let pressed;
    window.gaps = [];
    const press = (event) => (pressed = event.timeStamp);
    document.querySelector("#questions").addEventListener("click", press, true);
    document.querySelector("audio").addEventListener("playing", () => {
        if (pressed) gaps.push(performance.now() - pressed);
        pressed = null;
    });
}"""


def weight(browser: Browser, link: str) -> list[object]:
    with browser.new_context() as context:
        page, responses = context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        page.goto(link)
        expect(page.locator("#agree")).to_be_visible()
        code = sum(len(each.body()) for each in responses if each.url.endswith((".js", ".css")))
        hosts = {urlsplit(each.url).netloc for each in responses} - {urlsplit(link).netloc}
        return [code / 1000, len(responses[0].body()) / 1000, len(hosts)]


def pace(browser: Browser, link: str, connection: dict[str, float] | None) -> list[object]:
    with browser.new_context() as context:
        page, requests = context.new_page(), []
        if connection:
            session = context.new_cdp_session(page)
            session.send("Network.emulateNetworkConditions", {"offline": False, **connection})
        page.goto(link)
        page.evaluate(STOPWATCH)
        page.click("#agree")
        page.click("#start")
        page.on("request", lambda request: requests.append(request.url))
        for _ in range(ANSWERS):
            page.get_by_role("button", name="good").click()
        expect(page.locator("#hint")).to_have_text("You can answer now.")
        gaps = page.evaluate("gaps")
        assert len(gaps) == ANSWERS
        calls = sum("/api/" in url for url in requests)
        return [float(statistics.median(gaps)), float(max(gaps)), calls / ANSWERS]


def main() -> None:
    recordings = sorted((data_folder() / "singing" / "audio").iterdir())[: ANSWERS + 2]
    with tempfile.TemporaryDirectory() as name, Site(Path(name) / "site") as site:
        folder, links = Path(name), {}
        site.start("serve", "--no-workers")
        for kind, question in KINDS.items():
            (folder / kind).mkdir()
            for recording in recordings if kind == "choice" else recordings[:1]:
                shutil.copy(recording, folder / kind)
            (folder / "study.toml").write_text(STUDY.format(clips=kind) + question)
            links[kind] = site.create(folder / "study.toml")["links"]["volunteer"]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            columns = ["Question", "Script and style, KB", "HTML, KB", "Other hosts"]
            print_table(
                "Weight", columns, [[kind, *weight(browser, links[kind])] for kind in KINDS]
            )
            print_table(
                f"From an answer to the next clip playing ({hardware()})",
                ["Connection", "Median, ms", "Slowest, ms", "API requests a vote"],
                [[title, *pace(browser, links["choice"], c)] for title, c in CONNECTIONS.items()],
            )


if __name__ == "__main__":
    main()
