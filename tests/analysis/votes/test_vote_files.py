import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import EarpanelError
from analysis.files.writing import write_table
from analysis.votes.reading import read_votes
from analysis.votes.selection import select_votes

VOTES = [
    ["007", "Ann", "good"],
    ["007", "José", "None"],
    ["canción", "Ann", "NA"],
    ["canción", "José", "good"],
]
LONG = "007,Ann,good\n007,José,None\ncanción,Ann,NA\ncanción,José,good\n"


@pytest.fixture
def read(tmp_path):
    def counted(text, name="votes.csv", encoding="utf-8", **selection):
        (tmp_path / name).write_bytes(text.encode(encoding))
        votes = select_votes(read_votes(tmp_path / name), **selection)
        return votes.frame()[["clip", "rater", "label"]].to_numpy().tolist()

    return counted


@pytest.mark.parametrize(
    "text",
    [
        "task,worker,label\n" + LONG,
        "File Name,Listener,Rating\n" + LONG.replace("007", "audio/007.wav", 1),
        "clip,rater,label\n" + LONG.replace("Ann,good", "Ann,Good "),
        "clip,rater,label\n" + LONG.replace("Ann,NA", "ANN.,NA"),
        "clip,rater,label\n" + LONG.replace("None\n", "None\nclip,rater,label\n"),
        "clip,Ann,José,Notes\n007,good,None,loud\ncanción,NA,good,\n",
        "clip,Ann,José\n007,good,None\ncanción,NA,good\nTotal,2,2\n",
        ",clip,Ann,José\n0,007,good,None\n1,canción,NA,good\n",
        "clip,Ann,José,Mean score,SD\n007,good,None,1,1\ncanción,NA,good,2,1\n",
        "Timestamp,Name,007.wav,canción.wav\n10:02,Ann,good,NA\n10:07,José,None,good\n",
        "clip,rater,label\n" + LONG.replace("Ann,good", "Ann,Good."),
        "rater,007.wav,canción.wav\nAnn,good,NA\nJosé,None,good\n",
    ],
)
def test_every_layout_gives_the_same_votes(read, text):
    assert read(text) == VOTES


@given(
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    cell=st.sampled_from(["{}", '"{}"', " {} "]),
    title=st.sampled_from(["", "Votes, second round"]),
    rows=st.permutations([*VOTES, [], ["", "", ""]]),
)
def test_every_way_of_saving_gives_the_same_votes(
    tmp_path_factory, separator, ending, encoding, cell, title, rows
):
    lines = [separator.join(map(cell.format, row)) for row in [["Clip", "RATER", "label"], *rows]]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(ending.join([title, *lines]).encode(encoding))
    assert sorted(read_votes(path).to_numpy().tolist()) == VOTES


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_reads_back_as_the_same_votes(tmp_path, extension):
    frame = pd.DataFrame(
        {"clip": ["=1+1", "007", "7"], "rater": ["ann", "Ann", "@bo"], "label": ["-x", "NA", "-x"]}
    ).assign(purpose="rating", options="NA|-x|unused", level="ordinal")
    write_table(frame, tmp_path / f"export.{extension}")
    before, after = select_votes(frame), select_votes(read_votes(tmp_path / f"export.{extension}"))
    assert after.frame().equals(before.frame())
    assert after.scale.options == ("NA", "-x", "unused")


def test_alike_names_that_meet_on_a_clip_stay_apart(read):
    assert len(read("clip,rater,label\na,ann,x\na,Ann,y\nA,ann,x\n")) == 3


def test_numbers_and_initials_can_still_be_names(read):
    assert len(read("Song,1,2,3\n3,1,2,3\n1,2,2,5\n2,4,4,4\n")) == 9
    assert len(read("clip,JD,SD\na,1,2\n")) == 2


def test_a_group_typed_in_two_ways_is_one_group(tmp_path):
    (tmp_path / "v.csv").write_text("clip,rater,group,label\na,p,lay,x\nb,p,Lay.,x\nc,p,lay,y\n")
    assert select_votes(read_votes(tmp_path / "v.csv")).group_names == ["lay"]


@pytest.mark.parametrize(("second", "performer"), [("Ana", "Ana"), ("no", "")])
def test_a_singer_column_names_performers_unless_it_describes_raters(tmp_path, second, performer):
    (tmp_path / "v.csv").write_text(f"clip,rater,singer,label\na,p,Ana,x\na,q,{second},y\n")
    assert select_votes(read_votes(tmp_path / "v.csv")).performers.tolist() == [performer]


def test_decimal_commas_are_numbers(read):
    labels = [row[2] for row in read("clip;rater;label\na;p;1,5\na;q;2\na;r;1,50\n")]
    assert labels == ["1.5", "2", "1.5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("clip,label\na,x\n", "no column “rater”"),
        ("clip,rater,label\na,p,x\nb,,y\n", "line 3: the vote names no rater"),
        ("clip,rater,rating,score\na,p,1,2\n", "could be the label"),
        ("clip,p,q\na,1,2\na,2,2\n", "line 3: clip “a” has a second row"),
        ("clip,p,q\na,1,2\n,2,2\n", "line 3: the row names no clip"),
        ("clip,title,p,q\na,Ann,1,2\nb,Bo,2,2\n", "“title” holds nothing like"),
        ("clip,year,p,q\na,2019,1,2\nb,2020,2,2\n", "“year” holds nothing like"),
        ("clip,p,q\na,1.5,2.1\nb,NA,3.2\n", "line 3: the label “NA” stands among numbers"),
        ("clip,year,p,q\na,2019,1,2\nb,NA,2,2\nc,2019,NA,1\n", "“year” holds nothing like"),
        ("p,q,r\n33,40,52\n71,66,80\n12,20,9\n", "first column, “p”, looks like votes"),
        ("a,40,22\nb,66,80\nc,20,9\n", "first row looks like votes"),
        ("item,stimulus,rater,label\npitch,a,p,1\npitch,b,p,2\n", "could be the clip"),
        ("clip,rater,criterion,label\na,p,pitch,1\na,p,rhythm,4\n", "never pooled"),
        ('clip,rater,label\na,p,"1,200"\na,q,3\n', "could be 1200 or 1.200"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(EarpanelError, match=cause):
        read(text)


def test_label_studio(read):
    def annotation(rater, value, **more):
        return {"completed_by": rater, "result": [{"from_name": "tuning", "value": value}], **more}

    task = {
        "data": {"audio": "/data/upload/3/0a1b2c3d-take%201.wav"},
        "annotations": [
            annotation(1, {"choices": ["good"]}),
            annotation({"id": 2, "email": "bo@example.org"}, {"choices": ["bad"]}),
            annotation(3, {"choices": ["bad"]}, was_cancelled=True),
            annotation(4, {"text": ["lovely"]}),
        ],
    }
    assert read(json.dumps([task]), "ls.json") == [["take 1", "1", "good"], ["take 1", "2", "bad"]]
    with pytest.raises(EarpanelError, match="task 2"):
        read(json.dumps([task, {"id": 2}]), "ls.json")


def test_webmushra(read):
    mushra = (
        "session_test_id,age,session_uuid,trial_id,rating_stimulus,rating_score,rating_time\n"
        "t,30,u1,song,reference,100,9\nt,30,u1,song,C1,40,9\n"
    )
    assert read(mushra) == [["song/C1", "u1", "40"], ["song/reference", "u1", "100"]]
    likert = "session_test_id,age,trial_id,stimuli_rating,stimuli\nt,30,s, 4 ,C1\nt,30,s, 2 ,C1\n"
    assert read(likert) == [["s/C1", "session 1", "4"], ["s/C1", "session 2", "2"]]
