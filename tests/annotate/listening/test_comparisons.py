from collections import Counter

import pytest

from analysis.trials.ranking import rank
from annotate.listening.arranging import arrange
from annotate.listening.models import Trial
from annotate.listening.table import vote_table
from annotate.studies.models import Clip

CLIPS = {name: {} for name in "abcdef"}


def asking(kind, **more):
    return [{"name": "q", "prompt": "?", "kind": kind, **more}]


def prefer_earlier_letters(rater, kind):
    while rater.trials:
        best, worst = (rater.clips.index(pick(rater.clips)) + 1 for pick in (min, max))
        rater.answer({"q": best if kind == "ab" else {"best": best, "worst": worst}})


def sets_of(study):
    return sorted(
        "".join(sorted(c.name for c in each.clips.all())) for each in study.clip_sets.all()
    )


@pytest.mark.parametrize("kind", ["ab", "best-worst"])
def test_the_raters_order_comes_back_from_shuffled_positions(make_study, listener, kind):
    study = make_study(clips=CLIPS, questions=asking(kind), votes_per_clip=2)
    for _ in range(2):
        prefer_earlier_letters(listener(study), kind)
    assert listener(study).state == "done"
    table = vote_table(study.asked)
    assert len(set(table["clip"].value_counts())) == 1
    assert table[table["clip"] == "a"]["position"].nunique() > 1
    scores = rank(table).score_votes()
    assert "".join(scores.sort_values("label", key=lambda s: -s.astype(float))["clip"]) == "abcdef"


def test_abx_asks_a_pair_many_times_with_x_on_either_side(make_study, listener):
    study = make_study(clips=2, questions=asking("abx"), more={"comparison": {"times": 16}})
    rater, sides = listener(study), Counter()
    while rater.trials:
        assert len({clip["url"] for clip in rater.reply["trials"][0]["clips"]}) == 3
        side = rater.clips.index(rater.clips[2]) + 1
        sides[side] += 1
        rater.answer({"q": side})
    assert (sides.total(), set(sides), study.lossless) == (16, {1, 2}, True)
    assert "identified in 100%" in " ".join(rank(vote_table(study.asked)).sentences)


def test_clips_meet_only_within_their_item(make_study):
    clips = {name: {"Song": song} for name, song in zip("abcde", "11223", strict=True)}
    study = make_study(clips=clips, questions=asking("ab"), more={"comparison": {"within": "song"}})
    assert sets_of(study) == ["ab", "cd"]
    assert arrange(study) == ["These clips are in no comparison, so nobody hears them: “e”."]


def test_a_clip_added_later_gets_comparisons_and_a_removed_one_loses_them(make_study, listener):
    study = make_study(clips={"a": {}, "b": {}}, questions=asking("ab"))
    rater = listener(study)
    rater.answer({"q": 1})
    for name in "cd":
        Clip.objects.create(study=study, name=name, playable="x.mp3", duration=5)
    arrange(study)
    study.clips.get(name="d").delete()
    assert sets_of(study) == ["ab", "ac", "bc"]
    rater.resume()
    rater.finish({"q": 1})
    assert rater.row.rated == 3


def test_mushra_waits_for_its_anchors_and_names_an_item_without_a_reference(make_study, listener):
    clips = {"aria/Clean": {}, "aria/codec": {}, "lied/codec": {}}
    study = make_study(
        clips=clips, questions=asking("mushra"), more={"comparison": {"reference": "clean"}}
    )
    assert "“lied” needs exactly one “clean” version" in arrange(study)[0]
    rater = listener(study)
    assert rater.state == "waiting"
    study.clips.filter(role="anchor").update(playable="x.flac", duration=5)
    arrange(study)
    rater.resume()
    assert sorted(rater.clips) == ["aria/Clean", "aria/anchor35", "aria/anchor70", "aria/codec"]
    assert "reference" in rater.reply["trials"][0]


def test_gold_and_repeats_follow_the_clip_and_not_its_position(make_study, listener):
    more = {"gold": [{"clip": "z", "against": ["y"]}], "quality": {"repeat_every": 3}}
    study = make_study(clips=CLIPS | {"y": {}, "z": {}}, questions=asking("ab"), more=more)
    rater = listener(study)
    prefer_earlier_letters(rater, "ab")
    assert (rater.row.gold_mistakes, rater.row.repeats, rater.row.changed_repeats) == (1, 5, 0)
    assert set(Trial.objects.filter(purpose="repeat").values_list("correct", flat=True)) == {True}


def test_a_correction_replaces_all_rows_and_a_comment_is_about_the_pair(make_study, listener):
    comment = {"name": "why", "prompt": "?", "kind": "text", "required": False}
    study = make_study(clips={"a": {}, "b": {}}, questions=[*asking("ab"), comment])
    rater = listener(study)
    shown = rater.clips
    rater.answer({"q": 2, "why": "Warmer"}, trial=rater.answer({"q": 1}), revision=1)
    assert vote_table(study.asked)[["clip", "label", "position"]].to_numpy().tolist() == [
        [shown[0], "other", 1],
        [shown[1], "chosen", 2],
        ["a + b", "Warmer", 0],
    ]


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        (asking("ab"), [0, 3, "1", True, 1.5, [1]]),
        (asking("abx"), [3]),
        (asking("best-worst"), [1, {"best": 1}, {"best": 2, "worst": 2}, {"best": 1, "worst": 5}]),
        (asking("slider"), [-1, 101, "nan", "high", True, [1], 10**400]),
        (asking("several", options=["x", "y"]), ["x", [], ["z"], [["x"]]]),
        (asking("text"), [" ", 7, "x" * 5001]),
        (asking("passage"), [[], [1, 2], [[2, 1]], [[-1, 1]], [["0", "1"]], [[0, 1]] * 101]),
    ],
)
def test_what_is_no_answer_is_refused(make_study, listener, question, answers):
    rater = listener(make_study(questions=question))
    for answer in answers:
        response = rater.put(rater.trials[0], {"answers": {"q": answer}})
        assert "does not answer “q”" in response.json()["detail"]


def test_text_that_cannot_be_encoded_costs_only_its_broken_letter(make_study, listener):
    study = make_study(questions=asking("text"))
    listener(study).answer({"q": "nice \ud83d\0!"})
    assert vote_table(study.asked)["label"].tolist() == ["nice ?!"]
