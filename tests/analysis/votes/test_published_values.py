"""The worked examples of the papers that define each statistic."""

import pytest

from analysis.votes.agreement import agreement
from analysis.votes.consensus import consensus
from analysis.votes.contingency import contingency
from analysis.votes.reading import read_votes
from analysis.votes.registry import all_coefficients
from analysis.votes.selection import select_votes


@pytest.fixture
def published(real_data):
    return lambda name, **how: select_votes(read_votes(real_data / f"{name}.csv"), **how)


def test_the_thesis_table_of_expert_against_crowd(panel):
    votes = panel(
        {"expert": "g" * 88 + "b" * 88, "crowd": "g" * 86 + "bb" + "g" * 13 + "b" * 75},
        options=["g", "b"],
    )
    result = contingency(votes, rows="expert", columns="crowd")
    assert result.table.tolist() == [[86, 2], [13, 75]]
    assert result.agreement == 161 / 176
    assert result.cohen_kappa.value == pytest.approx(0.8295, abs=5e-5)
    assert result.mcnemar_p == pytest.approx(0.00739, abs=5e-6)


def test_the_thesis_table_of_model_against_expert(panel):
    votes = panel(
        {"expert": "g" * 88 + "b" * 88, "model": "g" * 69 + "b" * 19 + "g" * 14 + "b" * 74},
        options=["g", "b"],
    )
    result = contingency(votes, rows="expert", columns="model")
    counts = result.counts()
    precision, recall = counts["g"][0] / counts["g"][2], counts["g"][0] / counts["total"][0]
    assert result.agreement == 0.8125
    assert (precision, recall) == pytest.approx((0.831, 0.784), abs=5e-4)
    assert 2 / (1 / precision + 1 / recall) == pytest.approx(0.807, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "selection", "alpha"),
    [
        ("textbook/krippendorff2011", {"level": "nominal"}, 0.743421),
        ("textbook/krippendorff2011", {"level": "ordinal"}, 0.815388),
        ("textbook/krippendorff2011", {"level": "interval"}, 0.849107),
        ("textbook/krippendorff2011", {"level": "ratio"}, 0.797403),
        ("panels/piano", {"group": "expert"}, 0.373833),
        ("panels/piano", {"group": "novice"}, 0.532594),
        ("panels/vqeg_sliders", {}, 0.377741),
    ],
)
def test_alpha(published, name, selection, alpha):
    found = all_coefficients(published(name, **selection))["krippendorff_alpha"]
    assert found.value == pytest.approx(alpha, abs=5e-7)


@pytest.mark.parametrize(
    ("name", "level", "value", "error"),
    [
        ("gwet_ac1", "nominal", 0.77544, 0.14295),
        ("fleiss_kappa", "nominal", 0.76117, 0.15302),
        ("krippendorff_alpha", "nominal", 0.74342, 0.14557),
        ("gwet_ac2", "interval", 0.91400, 0.10396),
    ],
)
def test_gwets_values_and_standard_errors(published, name, level, value, error):
    found = all_coefficients(published("textbook/krippendorff2011", level=level))[name]
    assert (found.value, found.standard_error) == pytest.approx((value, error), abs=1e-5)


def test_fleiss_diagnoses(published):
    kappa = agreement(published("textbook/fleiss1971")).coefficients["fleiss_kappa"]
    assert kappa.value == pytest.approx(0.430245, abs=5e-7)


def test_shrout_and_fleiss_judges(published):
    found = all_coefficients(published("textbook/shrout_fleiss1979"))
    values = [found[f"icc_{model}_{size}"].value for size in "1k" for model in "123"]
    expected = [0.165742, 0.289764, 0.714841, 0.442797, 0.620051, 0.909316]
    assert values == pytest.approx(expected, abs=5e-7)


def test_dawid_and_skenes_patients(published):
    votes = published("textbook/dawid_skene1979", duplicates="all")
    shares = consensus(votes, method="dawid-skene").probabilities.mean()
    assert shares.tolist() == pytest.approx([0.4000, 0.4216, 0.1118, 0.0667], abs=1e-4)
