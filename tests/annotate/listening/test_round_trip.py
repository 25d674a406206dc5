"""What one study exports, a copy of it imports: the same rows, and the same places filled."""

import random

import pandas as pd
import pytest

from analysis.errors import EarpanelError
from analysis.files.writing import table_bytes
from annotate.archive.vote_import import import_votes
from annotate.listening.arranging import arrange
from annotate.listening.table import marked_passages, vote_table
from tests.annotate.conftest import TUNING

NOTE = {"name": "note", "prompt": "?", "kind": "text", "required": False}
SINGLE = [
    TUNING,
    {"name": "faults", "prompt": "?", "kind": "several", "options": ["flat", "é, late"]},
    {"name": "liking", "prompt": "?", "kind": "slider"},
    {"name": "where", "prompt": "?", "kind": "passage"},
    NOTE,
]
CLIPS = {f"{item}/{version}": {} for item in "xy" for version in ("reference", "a", "b")}


def answers(kind, rng, clips):
    note = rng.choice([{}, {"note": '=1+1, "so"\nflat'}])
    if kind == "single":
        faults = rng.sample(["flat", "é, late"], rng.randint(1, 2))
        given = {"tuning": "bad", "faults": faults, "liking": rng.randint(0, 200) / 2}
        return given | {"where": [[0.5, 1.25]]} | note
    best, worst = rng.sample(range(1, clips + 1), 2)
    choices = {
        "best-worst": {"best": best, "worst": worst},
        "mushra": rng.sample(range(101), clips),
    }
    return {"q": choices.get(kind, rng.randint(1, 2))} | note


def build(make_study, kind):
    more = {"quality": {"repeat_every": 3}}
    if kind == "single":
        more["gold"] = [{"clip": "x/a", "answers": {"tuning": "good", "faults": ["flat"]}}]
    elif kind == "abx":
        more["comparison"] = {"times": 2}
    questions = SINGLE if kind == "single" else [{"name": "q", "prompt": "?", "kind": kind}, NOTE]
    study = make_study(clips=CLIPS, questions=questions, clips_per_rater=5, more=more)
    study.clips.filter(role="anchor").update(playable="x.flac", duration=5)
    arrange(study)
    return study


@pytest.mark.parametrize("kind", ["single", "ab", "best-worst", "abx", "mushra"])
def test_a_copy_takes_the_votes_back_once(make_study, listener, tmp_path, kind):
    study, copy, rng = build(make_study, kind), build(make_study, kind), random.Random(1)
    for _ in range(2):
        rater = listener(study)
        while rater.trials:
            rater.answer(answers(kind, rng, len(rater.clips)), seconds=7.5, plays=2)
    exported = vote_table(study.asked)
    (tmp_path / "votes.csv").write_bytes(table_bytes(exported, "csv"))
    for _ in range(2):
        import_votes(copy, tmp_path / "votes.csv", name="votes.csv")

    def tidy(table):
        table = table.replace({"purpose": {"imported": "rating"}})
        return table.sort_values(["question", "rater", "order", "position"], ignore_index=True)

    pd.testing.assert_frame_equal(tidy(vote_table(copy.asked)), tidy(exported))
    taken = [sum(s.groups.get().tallies.values_list("taken", flat=True)) for s in (study, copy)]
    assert taken[0] == taken[1] > 0
    if kind == "single":
        passages = [marked_passages(each.clips.get(name="y/a")) for each in (study, copy)]
        assert passages[0] == passages[1]
        assert [(each["start"], each["end"]) for each in passages[0]] == [(0.5, 1.25)] * 2


def test_votes_keep_their_trials_across_batches_and_files(make_study, tmp_path, monkeypatch):
    monkeypatch.setattr("annotate.archive.vote_import.TRIALS_AT_ONCE", 2)
    monkeypatch.setattr("annotate.studies.batches.BLOCK_ROWS", 3)
    study, expected = make_study(clips=CLIPS, questions=[TUNING, NOTE]), []
    for purpose, clips in ("gold", ["x/a"]), ("imported", ["x/b", "y/a", "y/b"]):
        rows = [
            (clip, rater, question, label, purpose, 1 + list(CLIPS).index(clip))
            for question in ("tuning", "note")
            for clip in clips
            for rater in "pqr"
            for label in ["good" if question == "tuning" else f"{rater} on {clip}"]
        ]
        columns = ["clip", "rater", "question", "label", "purpose", "seconds"]
        pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "votes.csv", index=False)
        import_votes(study, tmp_path / "votes.csv", name="votes.csv")
        expected += rows
    table = vote_table(study.asked)
    assert sorted(table[columns].itertuples(index=False, name=None)) == sorted(expected)
    orders = set(zip(table["clip"], table["order"], strict=True))
    assert orders == {("x/a", 1), ("x/b", 2), ("y/a", 3), ("y/b", 4)}
    taken = study.groups.get(name="imported").tallies.exclude(taken=0)
    assert dict(taken.values_list("clip__name", "taken")) == {"x/b": 3, "y/a": 3, "y/b": 3}


def test_a_comparison_outside_the_design_counts_and_fills_no_place(make_study, tmp_path):
    study = make_study(clips=CLIPS, questions=[{"name": "q", "prompt": "?", "kind": "ab"}])
    study.clip_sets.all().delete()
    (tmp_path / "votes.csv").write_text("clip,rater,trial,label\nx/a,r,1,chosen\ny/b,r,1,other")
    import_votes(study, tmp_path / "votes.csv", name="votes.csv")
    assert vote_table(study.asked)["label"].tolist() == ["chosen", "other"]
    assert not study.groups.filter(trials__has_place=True).exists()


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("single", "clip,rater,question,label\nx/b,r,liking,200", "line 2.*from 0 to 100"),
        ("single", "clip,rater,question,label\nx/b,r,faults: flat,yes", "a row for each"),
        ("single", "clip,rater,question,label\nx/b,r,where,early", "pairs in seconds"),
        ("ab", "clip,rater,question,label\nx/a,r,q,chosen", "needs a “trial”"),
        ("ab", "clip,rater,question,trial,label\nx/a,r,q,1,chosen\nx/b,r,q,1,chosen", "line"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_whole(make_study, tmp_path, kind, text, cause):
    study = build(make_study, kind)
    (tmp_path / "votes.csv").write_text(text)
    with pytest.raises(EarpanelError, match=cause):
        import_votes(study, tmp_path / "votes.csv", name="votes.csv")
    assert vote_table(study.asked).empty
