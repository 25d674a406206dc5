import pandas as pd
import pytest

from analysis.votes.agreement import agreement
from analysis.votes.exclusions import exclusion_effect
from analysis.votes.selection import select_votes
from benchmarks.simulated_votes import simulated_votes


def test_an_option_that_nobody_chose_is_a_category(panel):
    answers = {"p": "ggbb", "q": "gbbg"}
    two, three = (agreement(panel(answers, options=list(names))) for names in ("gb", "gbu"))
    assert two.coefficients["gwet_ac1"].value == 0
    assert three.coefficients["gwet_ac1"].value == pytest.approx((0.5 - 0.25) / 0.75)
    assert three.categories["votes"].tolist() == [4, 4, 0]


def test_what_is_undefined_says_why(panel):
    same = agreement(panel({"p": "gg", "q": "gg"})).summary()["coefficients"]
    assert same["percent_agreement"]["value"] == 1
    assert same["krippendorff_alpha"]["value"] is None
    assert "Every vote is the same" in same["krippendorff_alpha"]["reason"]
    assert "no order" in same["icc_2_1"]["reason"]
    assert "No clip has two votes" in agreement(panel({"p": "gb"})).sentences[1]


def test_full_agreement_on_a_few_clips_is_not_certain(panel):
    alpha = agreement(panel({"p": "gbgb", "q": "gbgb"})).coefficients["krippendorff_alpha"]
    assert alpha.value == 1
    assert alpha.low < 0.5


def test_each_group_has_the_numbers_that_it_has_alone():
    votes = select_votes(simulated_votes(30, 6, experts=3))
    report = agreement(votes)
    assert report.groups["expert"].coefficients == agreement(votes.of("expert")).coefficients
    assert report.between_groups[["group", "other", "clips"]].to_numpy().tolist() == [
        ["expert", "volunteer", 30]
    ]


def test_copies_of_a_performers_clip_add_no_certainty():
    frame = simulated_votes(10, 4, performers=10)
    copies = pd.concat(frame.assign(clip=frame["clip"] + 10 * copy) for copy in range(8))
    few, many = (agreement(select_votes(rows)).coefficients for rows in (frame, copies))
    assert many["fleiss_kappa"].low == pytest.approx(few["fleiss_kappa"].low)
    assert many["icc_3_1"].low < few["icc_3_1"].low + 0.1


def test_repeats_measure_consistency_and_change_nothing_else():
    frame = simulated_votes(20, 3, kind="choice")
    again = frame.head(10).assign(label=["good", "bad"] * 5)
    once, twice = (agreement(select_votes(rows)) for rows in (frame, pd.concat([frame, again])))
    assert twice.coefficients == once.coefficients
    assert (
        twice.repeats["percent_agreement"].value == (again["label"] == frame["label"][:10]).mean()
    )
    assert "repeats" in twice.tables().keys() - once.tables().keys()


def test_a_slider_gets_no_coefficient_of_exact_agreement():
    report = agreement(select_votes(simulated_votes(20, 3, kind="slider")))
    assert "measurements" in report.coefficients["fleiss_kappa"].reason
    assert report.coefficients["icc_2_1"].value > 0


def test_only_the_busiest_raters_are_paired(panel):
    report = agreement(panel({"p": "gb.", "q": "gbg", "r": "gbb"}), paired_raters=2)
    assert report.pairs[["rater", "other"]].to_numpy().tolist() == [["q", "r"]]
    assert "the 2 raters with most votes" in report.sentences[-1]


def test_results_with_and_without_an_excluded_rater(panel):
    answers = {"p": "gbgb", "q": "gbg.", "x": "bgbg"}
    effect = exclusion_effect(panel(answers, exclude=["x"]), panel(answers))
    alpha = effect.coefficients.iloc[0]
    assert (effect.excluded_votes, effect.excluded_raters) == (4, ("x",))
    assert alpha["without"] == 1 > 0 > alpha["with"]
    assert effect.summary()["changed"] == [{"group": "", "clip": "3", "without": "b", "with": None}]


def test_a_few_stray_votes_for_a_rare_label_do_not_show_disagreement(panel):
    report = agreement(panel({"p": "bbbggg" + "g" * 34, "q": "gggbbb" + "g" * 34}))
    for name in ("krippendorff_alpha", "fleiss_kappa", "cohen_kappa"):
        assert report.coefficients[name].value < 0 < 0.3 < report.coefficients[name].high
    assert "do not rule out chance" in report.sentences[1]


def test_full_agreement_on_a_few_clips_leaves_the_icc_uncertain(panel):
    icc = agreement(panel({"p": "12345", "q": "12345"})).coefficients["icc_2_1"]
    assert icc.low < 0.8 < icc.value == 1


def test_performers_are_mentioned_only_where_they_share_clips(panel):
    def said(performers):
        clips = pd.DataFrame({"clip": range(4), "performer": list(performers)})
        return " ".join(agreement(panel({"p": "ggbb", "q": "gbbb"}, clips=clips)).sentences)

    assert "2 performers" in said("xxyy")
    assert "performers" not in said("wxyz")
