from html.parser import HTMLParser

import pytest

from annotate.studies.definition import Definition, definition_of
from annotate.studies.models import Study
from annotate.workspace.editor import parts
from annotate.workspace.editor.form import PartForm
from tests.annotate.cast import cast_of, logged, text_file

QUESTIONS = [
    {
        "name": "tuning",
        "prompt": "In tune?\nBe strict & <fair>.",
        "options": ["good", "a=b"],
        "captions": {"a=b": "x = y"},
    },
    {"name": "faults", "prompt": "Which?", "kind": "several", "options": ["flat", "sharp"]},
    {"name": "grade", "prompt": "How good?", "kind": "scale", "options": [1, 2, 3]},
    {"name": "tone", "prompt": "Tone?", "kind": "slider", "high": 1, "captions": {"0": "Harsh"}},
    {"name": "why", "prompt": "Why?", "kind": "text", "required": False},
]
SCALE_ITEM = {"name": "joy", "prompt": "Joy?", "kind": "scale", "options": [1, 2, 3, 4]}
ANSWERS = {"tuning": "good", "faults": ["flat", "sharp"], "grade": "2", "tone": 0.5}
EVERYTHING = {
    "language": "es",
    "consent": "One.\n\nTwo.",
    "simulated": True,
    "groups": {
        "expert": {"access": "invite", "votes_per_clip": 1, "invite": ["Ana", "Ben"]},
        "paid": {
            "votes_per_clip": 9,
            "clips_per_rater": 40,
            "shared_clips": 2,
            "recruiter": {"kind": "prolific", "completion_code": "C1"},
        },
    },
    "listening": {"require": 2.5, "even_loudness": False},
    "beside": {"image": "picture"},
    "steps": {"headphones": True, "break_every": 20},
    "questionnaire": {
        "background": True,
        "items": [
            SCALE_ITEM | {"captions": ["", "Some", "", ""], "subscale": "mood", "reverse": True},
            {"name": "shoes", "prompt": "Size?", "kind": "number", "low": 0, "high": 60},
        ],
    },
    "eligibility": [{"item": "shoes", "low": 18}],
    "closing_questionnaire": {"items": [{"name": "remark", "prompt": "More?", "kind": "text"}]},
    "training": [{"clip": "secret-0", "answers": ANSWERS, "feedback": "It sinks."}],
    "gold": [{"clip": "secret-1", "answers": {"tuning": "a=b"}}],
    "quality": {"repeat_every": 5, "max_gold_mistakes": 0},
    "stopping": {"adaptive": True},
    "pitch": {"method": "pyin", "min_hz": 80},
}
COMPARISON = {
    "questions": [{"name": "better", "prompt": "Which?", "kind": "ab"}],
    "comparison": {"within": "", "size": 5, "appearances": 3, "anchors": False},
    "gold": [{"clip": "secret-0", "against": ["secret-1"]}],
}


class FilledIn(HTMLParser):
    """What a browser would send from a page, left as it came."""

    def __init__(self, html):
        super().__init__()
        self.sent, self.name, self.inside = {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if self.inside == "template" or tag == "template":
            self.inside = "template"
        elif tag in ("textarea", "select"):
            self.name, self.inside = given["name"], tag
        elif tag == "option" and "selected" in given:
            self.sent[self.name] = [given["value"]]
        elif tag == "input" and (given["type"] in ("text", "hidden") or "checked" in given):
            self.sent.setdefault(given["name"], []).append(given.get("value", "on"))

    def handle_data(self, data):
        if self.inside == "textarea":
            self.sent[self.name] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self.inside = None if tag == self.inside else self.inside


def save(person, part, changes=None):
    form = FilledIn(person.page(f"design/{part}/").text).sent
    return person.page(f"design/{part}/", form | (changes or {}))


def now(study):
    return definition_of(Study.objects.get(pk=study.pk))


def test_every_key_of_a_study_file_is_on_some_page():
    keys = sorted(key for part in parts.PARTS.values() for key in part.keys)
    assert keys == sorted(set(Definition().fields) - {"ready_made"})


def test_every_rule_of_the_layout_names_a_setting(make_study):
    study = make_study(questions=QUESTIONS, more=EVERYTHING)
    places = {
        ".".join(key for key in node.name.split(".") if not key.isdigit())
        for part in parts.PARTS.values()
        for node in PartForm(study, part).root.everything()
    }
    assert {*parts.FOLDED, *parts.APPLIES_WHEN, *parts.SUGGESTED, *parts.ROW_NOUNS} <= places


@pytest.mark.parametrize("more", [{"questions": QUESTIONS, **EVERYTHING}, COMPARISON])
def test_saving_each_page_as_it_came_changes_nothing(make_study, more):
    cast = cast_of(make_study(more=more))
    before = now(cast.study)
    for part in parts.parts_of(cast.study):
        assert save(cast.editor, part).status_code == 302, part
    assert now(cast.study) == before
    assert logged(cast.study) == []


def test_an_edit_is_logged_with_its_old_and_new_value(cast):
    save(cast.editor, "groups", {"groups.0.votes_per_clip": "5"})
    cast.owner.api("patch", "definition/", {"steps": {"volume": True}})
    assert logged(cast.study) == [
        "editor changed groups > volunteer > votes_per_clip from “3” to “5”",
        "owner changed steps > volume from off to on",
    ]


def test_a_new_row_takes_its_place_and_drops_what_its_kind_lacks(cast):
    row = {
        "name": "tone",
        "prompt": "Tone?",
        "kind": "slider",
        "options": "left\nover",
        "high": "10",
    }
    changes = {f"questions.new-1.{key}": text for key, text in row.items()}
    save(cast.editor, "questions", changes | {"questions": ["new-1", "0"]})
    tone, tuning = now(cast.study)["questions"]
    assert (tone["options"], tone["high"], tuning["name"]) == ([], 10, "tuning")


@pytest.mark.parametrize(
    ("part", "name", "text", "error"),
    [
        ("groups", "groups.0.votes_per_clip", "many", "valid integer"),
        ("groups", "groups.0.name", "a+b", "Use letters"),
        ("questions", "questions.0.options", "good", "two options or more."),
        ("questions", "questions.0.captions", "good: Fine", "needs an equals sign"),
        ("steps", "listening.require", "half", "number of seconds"),
    ],
)
def test_a_fault_is_shown_and_what_was_typed_is_kept(cast, part, name, text, error):
    before, page = now(cast.study), save(cast.editor, part, {name: text})
    assert page.status_code == 400
    assert error in page.text
    assert FilledIn(page.text).sent[name] == [text]
    assert now(cast.study) == before


def test_two_groups_of_one_name_do_not_become_one(cast):
    twin = {"groups": ["0", "1"], "groups.1.name": "volunteer", "groups.1.votes_per_clip": "1"}
    assert "given twice" in save(cast.editor, "groups", twin).text


def test_an_error_names_settings_as_the_page_does(cast):
    page = save(cast.editor, "checks", {"quality.max_changed_repeats": "1"})
    assert "“Changed repeats allowed” needs “One repeat in every”" in page.text


def test_an_edit_that_would_change_the_meaning_of_votes_is_refused(cast, listener):
    listener(cast.study).answer()
    page = save(cast.editor, "questions", {"questions.0.prompt": "Out of tune?"})
    assert "has votes, so its prompt cannot change" in page.text


def test_a_colleagues_edit_is_not_overwritten_unasked(cast):
    stale = FilledIn(cast.editor.page("design/texts/").text).sent
    save(cast.owner, "texts", {"thanks": "Gracias"})
    assert "while you were editing" in cast.editor.page("design/texts/", stale).text
    assert now(cast.study)["thanks"] == "Gracias"


def test_questionnaire_items_come_from_a_file(cast):
    items = text_file("items.csv", "name,prompt,kind\nage,How old are you?,number\n")
    save(cast.editor, "questionnaires", {"questionnaire-file": items})
    assert [item["name"] for item in now(cast.study)["questionnaire"]["items"]] == ["age"]
