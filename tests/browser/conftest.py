import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.served import Site

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def playwright():
    # Its event loop must end with the module, or Django would refuse later tests their database.
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium(program, playwright):
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    browser = playwright.chromium.launch(
        executable_path=program(os.environ.get("EARPANEL_CHROMIUM"), *names),
        args=["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
    )
    yield browser
    browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens a page in a browser of its own. A script error or a policy breach fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(*, phone=False, **options):
        contexts.append(chromium.new_context(**(PHONE if phone else DESKTOP) | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    """An empty site, served, and shared by a module's tests."""
    with Site(tmp_path_factory.mktemp("site") / "home") as served:
        yield served.start()
