"""The whole job, on the sample study, served by a wheel that is installed outside the checkout."""

import subprocess
import sys
import sysconfig
import venv

import pytest
import soundfile
from playwright.sync_api import expect

from analysis.audio.voice import RATE, SungNote, Voice, sing
from tests.browser.rating import Visitor
from tests.conftest import REPOSITORY
from tests.served import Site

SLOW = 240_000


@pytest.fixture(scope="module")
def demo(chromium, tmp_path_factory):
    """The new environment borrows this one's libraries, but not its link to the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    python = folder / "environment" / "bin" / "python"
    venv.create(python.parent.parent, symlinks=True)
    [packages] = python.parent.parent.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def run(*words):
        subprocess.run([sys.executable, "-m", *words], cwd=folder, check=True, capture_output=True)

    run("build", "--wheel", "--no-isolation", "--outdir", folder, REPOSITORY)
    run("uv", "pip", "install", "--no-deps", "--offline", "--python", python, *folder.glob("*.whl"))
    where = [python, "-c", "import annotate; print(annotate.__file__)"]
    assert subprocess.check_output(where, cwd=folder, text=True).startswith(str(packages))
    with Site(folder / "home", program=[python.with_name("earpanel")]) as site:
        yield site.start("demo")


def plays(page, selector):
    page.wait_for_function("id => document.querySelector(id).currentTime > 0.2", arg=selector)


def test_a_visitor_votes_sees_the_results_move_and_asks_the_advisor(demo, new_page, tmp_path):
    page = new_page()
    researcher = Visitor(page)
    page.goto(demo.links["Researcher"])
    page.locator("[name=username]").fill("visitor")
    for field in page.locator("[type=password]").all():
        field.fill("a long tuning fork")
    researcher.press("Create the account")
    page.get_by_role("link", name="Sample study").click()

    def tab(name):
        page.get_by_label("This study").get_by_role("link", name=name).click()

    tab("Results")
    researcher.sees("This study is simulated")
    expect(page.get_by_role("heading", name="Trained on volunteer")).to_be_visible(timeout=SLOW)
    researcher.sees("“expert” is the stricter")
    researcher.inspect("results")
    votes = demo.value("SELECT count(*) FROM listening_vote")
    researcher.sees(f"gave {votes} votes on 60 clips")
    page.evaluate("Promise.all([...document.images].map(image => image.decode()))")

    volunteer = Visitor(new_page(phone=True))
    volunteer.page.goto(demo.links["Rate as volunteer"])
    volunteer.begin().may_answer()
    volunteer.page.get_by_role("button", name="goes out of tune").tap()
    volunteer.sees("All answers saved")
    volunteer.page.close()
    page.reload()
    researcher.sees(f"gave {votes + 1} votes on 60 clips")
    researcher.sees("Votes or clips have changed since these models were trained")

    cell = page.get_by_role("link", name="expert labels bad and volunteer labels good")
    cell.click()
    plays(page, "#playlist audio")
    researcher.sees(f"1 of {cell.locator('b').inner_text()}")
    page.locator("#playlist [data-part=name]").click()
    expect(page.locator("#pitch .contour")).to_be_visible(timeout=SLOW)
    page.locator("#pitch div svg").click()
    plays(page, "#clip-audio")
    expect(page.locator("#pitch .cursor")).not_to_have_attribute("transform", "translate(0 0)")
    researcher.inspect("inspector")

    tab("Models")
    page.get_by_role("button", name="Train a model for the advisor").click()
    page.get_by_role("link", name="Use in the advisor").click(timeout=SLOW)
    page.get_by_label("Open to anyone").check()
    researcher.press("Save")
    singer = Visitor(new_page(phone=True))
    singer.page.goto(page.get_by_label("The link for singers").input_value())
    pitches = [57, 59, 61, 62, 63.55, 62, 61, 59, 57]
    take = sing([SungNote(pitch, 0.5, "a") for pitch in pitches], Voice(), seed=1)
    soundfile.write(tmp_path / "take.wav", take, RATE)
    singer.page.get_by_label("Or choose a recording").set_input_files(tmp_path / "take.wav")
    expect(singer.page.locator("#chance")).to_contain_text("probability", timeout=SLOW)
    singer.page.get_by_role("button", name="cents flat").click()
    plays(singer.page, "#take-audio")
    singer.inspect("advisor")
    singer.press("Record a take")
    singer.page.get_by_role("button", name="Stop (1 s)").click()
    expect(singer.page.locator("#verdict")).to_have_text("cannot tell")

    assert "ERROR" not in demo.log
