import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import EarpanelError
from analysis.votes.exclusions import exclusion_effect
from analysis.votes.regrouping import cut_scale, split_raters
from analysis.votes.selection import select_votes

ROWS = st.lists(
    st.tuples(st.sampled_from(["7", "007", "a"]), st.sampled_from("pqr"), st.sampled_from("xyz")),
    min_size=1,
)


def table(*labels, **columns):
    return pd.DataFrame({"clip": "a", "rater": range(len(labels)), "label": labels} | columns)


def counted(votes):
    return sorted(votes.frame()[["clip", "rater", "label"]].itertuples(index=False, name=None))


@given(ROWS)
def test_a_rater_counts_once_a_clip(rows):
    frame = pd.DataFrame(rows, columns=["clip", "rater", "label"])
    for duplicates, ordered in (("last", rows), ("first", rows[::-1])):
        standing = {(clip, rater): label for clip, rater, label in ordered}
        expected = sorted((*pair, label) for pair, label in standing.items())
        assert counted(select_votes(frame, duplicates=duplicates)) == expected
    assert counted(select_votes(frame, duplicates="all")) == sorted(rows)


@given(ROWS)
def test_the_counted_votes_select_to_themselves(rows):
    votes = select_votes(pd.DataFrame(rows, columns=["clip", "rater", "label"]))
    assert select_votes(votes.frame()).frame().equals(votes.frame())


def test_the_first_trial_counts_and_checks_do_not():
    purposes = ["repeat", "rating", "rating", "gold", "training"]
    votes = select_votes(table(*"vwxyz", rater="p", purpose=purposes, order=[9, 4, 3, 2, 1]))
    assert counted(votes) == [("a", "p", "x")]
    assert votes.scale.options[votes.again[0]] == "w"


@pytest.mark.parametrize(
    "marks", [["", "asleep"], [False, True], [0, 1], ["NA", "yes"], [None, "-"], ["", "none"]]
)
def test_an_excluded_vote_is_left_out_and_can_be_brought_back(marks):
    frame = table("x", "y", excluded=marks)
    assert counted(select_votes(frame)) == [("a", "0", "x")]
    assert len(select_votes(frame, keep_excluded=True)) == 2


@pytest.mark.parametrize(
    ("labels", "level", "options"),
    [
        (["good", "Good", "good", "bad"], "nominal", ("bad", "good")),
        (["NA", "None", "good"], "nominal", ("good", "NA", "None")),
        ([0, 1], "nominal", ("0", "1")),
        (["10", "2", "2.0", "1"], "ordinal", ("1", "2", "10")),
        (["1,5", "2", "3"], "interval", ("1.5", "2", "3")),
        ([*range(30), "", "7.0"], "interval", tuple(map(str, range(30)))),
    ],
)
def test_the_scale_is_inferred_and_stated(labels, level, options):
    votes = select_votes(table(*labels))
    assert (votes.scale.level, votes.scale.options) == (level, options)
    assert len(votes) == sum(label != "" for label in labels)
    assert f"({level})" in votes.notes[0]


def test_the_table_may_state_its_scale():
    votes = select_votes(table("fair", "good", options="poor|fair|good", level="ordinal"))
    assert votes.value.tolist() == [2, 3]


def test_a_singers_level_is_not_a_level_of_measurement():
    assert select_votes(table(1, 2, 3, level=["beginner", "pro", "pro"])).scale.level == "ordinal"


@pytest.mark.parametrize(
    ("frame", "selection", "cause"),
    [
        (table("x", "y", question=["pitch", "rhythm"]), {}, "never pooled"),
        (table("x", question="pitch"), {"question": "tone"}, "no question “tone”"),
        (table("x", "y"), {"options": ["x", "z"]}, "“y” is not one of the options"),
        (table(1, 2, "NA"), {}, "stands among numbers"),
        (table(*"xyz"), {"level": "ordinal"}, "options in order"),
        (table(-1, 1), {"level": "ratio"}, "no negative"),
        (table("x", "y", performer=["p", "q"]), {}, "more than one performer"),
        (table("x", group="expert"), {"group": "crowd"}, "The groups are “expert”"),
        (table("x"), {"exclude": ["nobody"]}, "no rater “nobody”"),
        (table("chosen", kind="ab"), {}, "earpanel rank"),
        (table("lovely", kind="text"), {}, "free text"),
    ],
)
def test_doubtful_votes_are_refused_with_the_cause(frame, selection, cause):
    with pytest.raises(EarpanelError, match=cause):
        select_votes(frame, **selection)


def test_one_name_in_two_groups_is_two_raters():
    assert len(select_votes(table("x", "y", rater="1", group=["expert", "volunteer"]))) == 2


def test_one_of_two_namesakes_is_excluded_by_the_name_that_results_show():
    frame = table("x", "y", rater="1", group=["expert", "volunteer"])
    kept = select_votes(frame, exclude=["1 (volunteer)"])
    assert kept.group_names == ["expert"]
    assert exclusion_effect(kept, select_votes(frame)).excluded_raters == ("1 (volunteer)",)


def test_a_performer_is_one_unit_in_any_letter_case():
    frame = table("x", "y", "x", clip=["a", "b", "c"], performer=["Ana", "ANA", "Bo"])
    assert select_votes(frame).units.tolist() == [0, 0, 1]


def test_clips_that_match_nothing_are_reported():
    clips = pd.DataFrame({"clip": ["a.wav", "c.wav"], "performer": ["Ann", "Bo"]})
    votes = select_votes(table("x", "y", clip=["a", "b"]), clips=clips)
    assert votes.performers.tolist() == ["Ann", ""]
    assert any("“b”" in note for note in votes.notes)
    assert any("“c.wav”" in note for note in votes.notes)


def test_a_scale_is_cut_at_the_lowest_label_of_the_upper_class():
    labels = cut_scale(select_votes(table(1, 2, 3, 5)), 3).frame()["label"]
    assert labels.tolist() == ["below 3", "below 3", "3 or more", "3 or more"]


def test_raters_split_at_the_median_answer_and_stay_in_their_group():
    votes = select_votes(table(*"xxxxyy", group=["volunteer"] * 5 + ["expert"]))
    split = split_raters(votes, pd.Series([0, 1, 6, 12]))
    classes = ["below 6", "below 6", "6 or more", "6 or more", "no answer"]
    assert split.groups.tolist() == [*(f"volunteer: {name}" for name in classes), "expert"]
    assert len(split.of("volunteer")) == len(split.crowd()) == 5
