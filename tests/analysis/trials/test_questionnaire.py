import json

import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.trials.background import background_items
from analysis.trials.questionnaire import problem_with, score_subscales
from analysis.trials.questionnaire_file import read_questionnaire

FILE = """\
name,prompt,kind,options,scale,subscale,reverse,required
hum,I hum while I work.,,never|always,1 to 5,habit,,
quiet,I prefer silence.,,0 = no|2 = partly|4 = yes,,Habit,yes,
tap,I tap along.,,never|sometimes|often,,habit,no,no
voice,Your voice,,soprano|alto|tenor|bass,,,,
age,Your age,number,,16 to 110,,,
more,Anything else?,,,,,,
"""


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "items.csv").write_text(text)
        return read_questionnaire(tmp_path / "items.csv", name="items.csv")

    return from_text


def test_a_file_becomes_plain_items(read):
    hum, quiet, tap, voice, age, more = json.loads(json.dumps(read(FILE)))
    assert (hum["options"], hum["captions"]) == (list("12345"), ["never", "", "", "", "always"])
    assert (quiet["options"], quiet["reverse"], quiet["subscale"]) == (list("024"), True, "habit")
    assert (tap["kind"], tap["options"], tap["required"]) == ("scale", list("123"), False)
    assert (voice["kind"], voice["options"][1], voice["required"]) == ("choice", "alto", True)
    assert (age["low"], age["high"], age["options"]) == (16, 110, [])
    assert (more["kind"], more["required"]) == ("text", False)


def test_a_workbook_reads_the_same(read, tmp_path):
    items = read(FILE)
    table = pd.read_csv(tmp_path / "items.csv").rename(columns=str.title).assign(Remarks="new")
    table.to_excel(tmp_path / "items.xlsx", index=False, startrow=2)
    assert read_questionnaire(tmp_path / "items.xlsx") == items


def test_a_scale_may_run_below_zero(read):
    [item] = read("Question,Scale,Reverse-keyed\nHow was it?,-2 to 2,R\n")
    assert (item["name"], item["options"][0], item["reverse"]) == ("item_1", "-2", True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("reverse,", "revers,", "“revers” is unknown, and there is none called “reverse”"),
        ("reverse,", "keying,", "“keying” is unknown"),
        ("required", "requierd", "none called “required”"),
        ("prompt", "notes", "needs a column “prompt”"),
        ("1 to 5", "2027-01-05", "line 2: the scale “2027-01-05”"),
        ("1 to 5", "1 to 500", "at most 21 points"),
        ("never|always", "a|b|c", "5 points and 3 options"),
        ("never|always", "1 = a|9 = b", "“9” is not on the item's scale"),
        ("2 = partly", "partly", "give every option a number"),
        ("Habit,yes", "Habit,maybe", "line 3: “reverse” should be yes or no"),
        ("soprano|alto|tenor|bass", '"soprano, alto"', "two or more different options"),
        ("age,Your age,number", "age,Your age,slider", "the kind “slider”"),
        ("voice,Your", "HUM,Your", "line 5: an earlier item is also called"),
        ("voice,Your", "habit,Your", "an item and a subscale have the same name"),
        ("else?,,,,", "else?,,,,habit", "a text item has no score"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(EarpanelError, match=message):
        read(FILE.replace(old, new))


def test_a_subscale_is_the_mean_with_reversed_items_turned_over(read):
    items = read(FILE)
    assert score_subscales(items, {"hum": "5", "quiet": "0", "tap": "3"}) == {"habit": 4}
    assert score_subscales(items, {"hum": "2", "quiet": "4"}) == {"habit": 1}
    assert score_subscales(items, {"hum": "2", "quiet": "7"}) == {"habit": None}


@pytest.mark.parametrize(
    ("index", "answer", "problem"),
    [
        (0, "3", None),
        (0, "6", "option"),
        (0, " ", "required"),
        (2, "", None),
        (4, "30,5", None),
        (4, "nan", "number"),
        (4, "15", "range"),
        (5, "x" * 2001, "long"),
    ],
)
def test_answers_are_checked(read, index, answer, problem):
    assert problem_with(read(FILE)[index], answer) == problem


def test_the_background_questions_store_the_same_answers_in_each_language():
    english, spanish = background_items("fr"), background_items("es-MX")
    assert english[0]["name"] == "years_of_training"
    for one, other in zip(english, spanish, strict=True):
        assert one["prompt"] != other["prompt"]
        assert one["options"] == other["options"]
        assert len(one["captions"]) == len(other["captions"]) == len(one["options"])
    answers = {"sings": "5", "plays": "1", "reads_music": "3"}
    assert score_subscales(english, answers) == {"music_making": 3}
