import re
import tomllib

import pytest
from rest_framework.serializers import DictField, ListSerializer, Serializer

from analysis.errors import EarpanelError
from annotate.archive.study_file import FILE_KEYS
from annotate.studies.building import begin_study
from annotate.studies.definition import Definition, checked, definition_of
from annotate.studies.ready_made import READY_MADE
from tests.annotate.conftest import TUNING
from tests.conftest import REPOSITORY

MANUAL = (REPOSITORY / "docs" / "study-file.md").read_text()
EXAMPLES = [tomllib.loads(text) for text in re.findall(r"```toml\n(.*?)```", MANUAL, re.S)]
PLAIN = {"title": "Tuning", "questions": [TUNING]}
PAIR = {"name": "q", "prompt": "?", "kind": "ab"}
SLIDER = {"name": "q", "prompt": "?", "kind": "slider"}


def check(definition):
    return checked(Definition(data=definition), source="study.toml")


def keys_of(field):
    if isinstance(field, ListSerializer | DictField):
        yield from keys_of(field.child)
    elif isinstance(field, Serializer):
        for key, inner in field.fields.items():
            yield key
            yield from keys_of(inner)


def test_the_manual_has_every_key():
    assert [
        key for key in keys_of(Definition()) if not re.search(rf"[`\[.]{key}[`\].]", MANUAL)
    ] == []


@pytest.mark.parametrize("example", [*EXAMPLES, *({"ready_made": name} for name in READY_MADE)])
def test_each_example_makes_a_study_that_gives_its_definition_back(db, example):
    written = {key: value for key, value in example.items() if key not in FILE_KEYS}
    values = check((written if "ready_made" in written else PLAIN | written) | {"seed": 1})
    again = definition_of(begin_study(**values))
    assert check(again) == values
    assert "None" not in repr(again)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"steps": {"headphone": True}}, "steps > headphone: This is not a setting. Did you mean"),
        ({"ready_made": "mos"}, "not one of: tuning, performance, opinion"),
        ({"questions": [TUNING | {"options": ["good"]}]}, "number 1 > options: Give two"),
        ({"questions": [TUNING | {"kind": "scale"}]}, "are numbers"),
        ({"questions": [TUNING | {"high": 5}]}, 'Only kind = "slider"'),
        ({"questions": [SLIDER | {"low": 5, "high": 5}]}, "above the lowest"),
        ({"questions": [SLIDER | {"high": float("nan")}]}, "number"),
        ({"questions": [SLIDER | {"step": 7}]}, "must divide"),
        ({"questions": [SLIDER | {"captions": {"top": "Fine"}}]}, "not a number from 0 to 100"),
        ({"questions": [PAIR, PAIR | {"name": "r", "kind": "abx"}]}, "cannot mix"),
        ({"questions": [PAIR], "stopping": {"adaptive": True}}, "single clips"),
        ({"questions": [PAIR], "gold": [{"clip": "a"}]}, "one other clip"),
        ({"gold": [{"clip": "a"}]}, "gold > number 1: Give its right answers"),
        ({"gold": [{"clip": "a", "answers": {"tuning": "flat"}}]}, "good, bad"),
        ({"training": [{"clip": "a", "answers": {"tone": 1}}]}, "no question “tone”"),
        ({"quality": {"max_gold_mistakes": 1}}, "needs gold clips"),
        ({"eligibility": [{"item": "age", "low": 18}]}, "no item “age”"),
        ({"groups": {"a+b": {"votes_per_clip": 1}}}, "groups > a+b: Use letters"),
        ({"groups": {"g": {"votes_per_clip": 1, "recruiter": {"kind": "prolific"}}}}, "Copy it"),
        (
            {"groups": {"g": {"votes_per_clip": 1, "recruiter": {"return_url": "javascript:1"}}}},
            "not a web address",
        ),
        ({"pitch": {"min_hz": 3000}}, "pitch range"),
    ],
)
def test_a_fault_is_named_with_its_place(changes, message):
    with pytest.raises(EarpanelError, match=f"^study.toml: .*{re.escape(message)}"):
        check(PLAIN | changes)
