import pytest
from scipy import stats

from analysis.errors import EarpanelError
from analysis.trials.ranking import rank


def rate(votes, rater, condition, items, label):
    clips = [f"song{item}/{condition}" for item in range(items)]
    votes.loc[(votes["rater"] == rater) & votes["clip"].isin(clips), "label"] = label


def own_means(votes, condition):
    return votes[votes["clip"].str.endswith(condition)].groupby("rater")["label"].mean()


def test_means_and_differences_count_listeners(mushra_votes):
    result = rank(mushra_votes)
    opus, mp3 = own_means(mushra_votes, "opus"), own_means(mushra_votes, "mp3")
    row = result.table.set_index("condition").loc["opus"]
    assert (row["mean"], row["raters"], row["ratings"]) == (pytest.approx(opus.mean()), 8, 56)
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_1samp(opus, 0).confidence_interval()
    )
    gap = result.details["Differences"].query("condition == 'opus'").iloc[0]
    oracle = stats.ttest_rel(opus, mp3)
    assert (gap["other_condition"], gap["p"]) == ("mp3", pytest.approx(oracle.pvalue))
    assert (gap["low"], gap["high"]) == pytest.approx(oracle.confidence_interval())
    assert result.sentences[-1].endswith("It is clearly above each of the others.")


def test_screening_allows_one_lapse_in_seven_but_not_two(mushra_votes):
    rate(mushra_votes, "r0", "reference", 1, 50)
    rate(mushra_votes, "r1", "reference", 2, 89)
    rate(mushra_votes, "r2", "reference", 7, 90)
    rate(mushra_votes, "r3", "anchor70", 2, 91)
    rate(mushra_votes, "r4", "anchor70", 7, 90)
    result = rank(mushra_votes)
    assert result.details["Listeners"].query("fails_screening")["rater"].tolist() == ["r1", "r3"]
    assert set(result.table["raters"]) == {6}
    assert set(rank(mushra_votes, screen=False).table["raters"]) == {8}


def test_a_panel_that_all_fail_leaves_words_and_no_means(mushra_votes):
    result = rank(mushra_votes.assign(label=95))
    assert result.table.empty
    assert "too little above 7 kHz" in " ".join(result.sentences)
    assert result.sentences[-1] == "No listener is left, so there are no means."


def test_a_check_that_cannot_be_made_is_named(mushra_votes):
    result = rank(mushra_votes[~mushra_votes["clip"].str.endswith("anchor70")])
    assert "No condition is called “anchor70”" in " ".join(result.sentences)


def test_columns_may_name_the_item_and_condition(mushra_votes):
    named = mushra_votes.copy()
    named[["Item", "Condition"]] = named["clip"].str.split("/", expand=True)
    named["clip"] = named["clip"].str.replace("/", "-")
    assert rank(named).table.equals(rank(mushra_votes).table)


def test_labels_leave_out_the_reference_and_anchors(mushra_votes):
    assert {clip.partition("/")[2] for clip in rank(mushra_votes).as_votes().clips} == {
        "opus",
        "mp3",
    }


def test_a_rating_off_the_scale_is_refused(mushra_votes):
    rate(mushra_votes, "r0", "mp3", 1, 101)
    with pytest.raises(EarpanelError, match="0 to 100, not 101"):
        rank(mushra_votes)
