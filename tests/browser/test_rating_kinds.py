"""Every kind of question and comparison. Each answers its last trial offline."""

import json

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from annotate.listening.models import Slot
from tests.browser.rating import *  # noqa: F403
from tests.browser.rating import VOLUNTEERS, votes

EVERY_QUESTION = """
[[questions]]
name = "tone"
prompt = "How good is the tone?"
kind = "scale"
options = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
captions = { 1 = "Poor", 10 = "Excellent" }
[[questions]]
name = "faults"
prompt = "What do you hear?"
kind = "several"
options = ["flat", "sharp", "unsteady", "<b>late</b>"]
required = false
[[questions]]
name = "liking"
prompt = "How much do you like it?"
kind = "slider"
low = 0
high = 1
captions = { 0 = "Not at all", "0.5" = "Somewhat", 1 = "Very much" }
[[questions]]
name = "where"
prompt = "Where is it out of tune?"
kind = "passage"
required = false
[[questions]]
name = "comment"
prompt = "Anything else?"
kind = "text"
required = false
"""


def comparing(kind, prompt, more=""):
    return f'[[questions]]\nname = "q"\nprompt = "{prompt}"\nkind = "{kind}"\n{more}{VOLUNTEERS}'


def finish_offline(rater, *presses):
    rater.page.context.set_offline(True)
    rater.press(*presses)
    rater.sees("Answers waiting on this device: 1")
    rater.page.context.set_offline(False)
    rater.is_at("Thank you")


def shown():
    return list(
        Slot.objects.exclude(position=0).order_by("position").values_list("clip__name", flat=True)
    )


def test_every_kind_of_question_on_one_clip(open_study, visit):
    study = open_study(EVERY_QUESTION + VOLUNTEERS, clips=("a",), seconds=1)
    rater = visit(study.link).begin()
    page = rater.page
    rater.may_answer()
    slider = page.get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", "not set")
    rater.inspect("questions-empty")
    rater.press("7", "flat", "sharp", "<b>late</b>", "sharp", "Next")
    rater.sees("Something still needs an answer")
    expect(slider).to_be_focused()
    slider.tap()  # in the very middle, where the hidden handle is
    page.locator(".wave").scroll_into_view_if_needed()
    wave = page.locator(".wave").bounding_box()
    page.mouse.move(wave["x"] + 0.6 * wave["width"], wave["y"] + 20)
    page.mouse.down()
    page.mouse.move(wave["x"] + 0.2 * wave["width"], wave["y"] + 20, steps=3)
    page.mouse.up()
    rater.press("Add a passage")
    page.get_by_label("From (s)").last.fill("0.95")
    page.get_by_label("To (s)").last.fill("0.9")
    rater.sees("It must end after it starts")
    page.get_by_label("From (s)").last.fill("0.75")
    page.get_by_label("Anything else?").press_sequentially("Bar 1, é ")
    rater.inspect("questions")
    finish_offline(rater, "Next")

    labels = dict(votes(study)[["question", "label"]].to_numpy())
    assert json.loads(labels.pop("where")) == [[0.2, 0.6], [0.75, 0.9]]
    assert labels == {
        "tone": "7",
        "faults: flat": "yes",
        "faults: sharp": "no",
        "faults: unsteady": "no",
        "faults: <b>late</b>": "yes",
        "liking": "0.5",
        "comment": "Bar 1, é",
    }


def test_number_keys_go_down_the_performance_scales(open_study, visit):
    study = open_study('ready_made = "performance"' + VOLUNTEERS, clips=("a",))
    rater = visit(study.link, phone=False).begin()
    rater.may_answer()
    rater.page.keyboard.type("3947")
    rater.inspect("performance")
    rater.page.keyboard.press("Enter")
    rater.is_at("Thank you")
    assert votes(study)["label"].tolist() == ["3", "9", "4", "7"]


def test_a_reference_and_a_score_stand_beside_the_clip(open_study, visit, tmp_path):
    staff = Image.new("RGBA", (900, 140))
    for line in range(5):
        ImageDraw.Draw(staff).line((10, 30 + 20 * line, 890, 30 + 20 * line), "black", 2)
    staff.save(tmp_path / "song.png")
    (tmp_path / "clips.csv").write_text("clip,model,picture\na,teacher.wav,song.png\nteacher,,\n")
    text = 'ready_made = "opinion"\nclip_table = "clips.csv"\n'
    text += '[beside]\nreference = "model"\nimage = "picture"'
    study = open_study(text + VOLUNTEERS, clips=("a", "teacher"))
    rater = visit(study.link).begin()
    rater.may_answer()
    rater.press("Play Reference")
    expect(rater.button("Pause Reference")).to_be_visible()
    expect(rater.page.get_by_role("img")).to_have_js_property("naturalWidth", 900)
    rater.inspect("beside")
    finish_offline(rater, "4 Good")
    assert votes(study)[["clip", "label"]].to_numpy().tolist() == [["a", "4"]]


def test_a_or_b(open_study, visit):
    study = open_study(comparing("ab", "Which is more in tune?"), clips=("a", "b"))
    rater = visit(study.link).begin()
    rater.sees("Still to hear: B")
    expect(rater.button("A")).to_be_disabled()
    rater.may_answer()
    rater.inspect("ab")
    finish_offline(rater, "B")
    assert dict(votes(study)[["clip", "label"]].to_numpy()) == dict(
        zip(shown(), ["other", "chosen"], strict=True)
    )


def test_best_and_worst(open_study, visit):
    study = open_study(
        comparing("best-worst", "Compare their tuning."), clips=tuple("abcd"), seconds=0.2
    )
    rater = visit(study.link).begin()
    rater.may_answer()
    best, worst = (rater.page.get_by_role("group", name=f"The {end}") for end in ("best", "worst"))
    for row, letter in ((best, "A"), (worst, "A"), (best, "C")):
        row.get_by_role("button", name=letter).tap()
    rater.inspect("best-worst")
    finish_offline(rater, "Next")
    table = votes(study)
    assert (table["clip"].tolist(), table["label"].tolist()) == (
        shown(),
        ["worst", "other", "best", "other"],
    )


def test_abx(open_study, visit):
    study = open_study(comparing("abx", "Which one is X?"), clips=("a", "b"), seconds=0.3)
    rater = visit(study.link).begin()
    rater.may_answer()
    rater.inspect("abx")
    finish_offline(rater, "X is A")
    table = votes(study)
    assert (table["clip"].tolist(), table["label"].tolist()) == (shown(), ["chosen", "other", "x"])


def test_mushra_keeps_the_position_and_opens_each_slider_once_heard(open_study, visit):
    clips = ("aria/reference", "aria/codec", "lied/reference", "lied/codec")
    text = comparing("mushra", "How good is each?", "[listening]\nrequire = 0.2\n")
    study = open_study(text + "clips_per_rater = 1", clips=clips, seconds=4)
    rater = visit(study.link)
    rater.page.evaluate("""() => {
        const { start } = AudioBufferSourceNode.prototype;
        window.starts = [];
        AudioBufferSourceNode.prototype.start = function (when, offset) {
            starts.push([when, offset]);
            start.call(this, when, offset);
        };
    }""")
    rater.begin()
    expect(rater.button("Pause Reference")).to_be_visible()
    for letter, keys in zip(
        "ABCD", (["End"], ["Home"], ["ArrowRight"], ["End", "ArrowLeft"]), strict=True
    ):
        slider = rater.page.get_by_role("slider", name=f"version {letter}")
        expect(slider).to_be_disabled()
        rater.press(f"Play {letter}")
        expect(slider).to_be_enabled()
        for key in keys:
            slider.press(key)
    (first, _), *later = rater.page.evaluate("starts")
    assert len(later) == 4
    assert all(abs((when - first) % 4 - offset) < 1e-4 for when, offset in later)
    rater.inspect("mushra")
    finish_offline(rater, "Next")
    table = votes(study)
    assert (table["clip"].tolist(), table["label"].tolist()) == (shown(), ["100", "0", "51", "99"])
    assert sorted(table["condition"]) == ["anchor35", "anchor70", "codec", "reference"]
