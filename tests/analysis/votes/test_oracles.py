"""Other people's implementations, and slow direct ones, on generated votes."""

import krippendorff
import numpy as np
import pingouin
import pytest
from scipy import stats
from statsmodels.stats import contingency_tables, inter_rater

from analysis.votes.agreement import agreement
from analysis.votes.consensus import consensus
from analysis.votes.contingency import contingency
from analysis.votes.icc import FORMS, intraclass
from analysis.votes.intervals import jackknife
from analysis.votes.registry import all_coefficients
from analysis.votes.scale import LEVELS
from analysis.votes.selection import select_votes
from benchmarks.simulated_votes import simulated_votes

pytestmark = pytest.mark.parametrize("seed", range(2))


def matrix(frame):
    return frame.pivot(index="clip", columns="rater", values="label")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("kind", ["scale", "slider"])
def test_alpha_on_an_incomplete_design(level, kind, seed):
    frame = simulated_votes(20, 6, kind=kind, seed=seed).sample(frac=0.5, random_state=seed)
    frame["label"] -= frame["label"].min()  # zero is the ratio level's hard case
    expected = krippendorff.alpha(matrix(frame).T.to_numpy(float), level_of_measurement=level)
    found = all_coefficients(select_votes(frame, level=level))["krippendorff_alpha"]
    assert found.value == pytest.approx(expected, abs=1e-9)


def test_fleiss_kappa_overall_and_by_category(seed):
    frame = simulated_votes(40, 9, 4, seed=seed)
    counts = inter_rater.aggregate_raters(frame["label"].to_numpy().reshape(-1, 4))[0]
    result = agreement(select_votes(frame))
    overall = inter_rater.fleiss_kappa(counts)
    each = [inter_rater.fleiss_kappa(np.column_stack([one, 4 - one])) for one in counts.T]
    assert result.coefficients["fleiss_kappa"].value == pytest.approx(overall)
    assert result.categories["fleiss_kappa"].tolist() == pytest.approx(each)
    specific = (counts * (counts - 1)).sum(axis=0) / (3 * counts.sum(axis=0))
    assert result.categories["specific_agreement"].tolist() == pytest.approx(specific)


def test_the_kappas_of_each_pair(seed):
    frame = simulated_votes(60, 3, seed=seed).sample(frac=0.8, random_state=seed)
    pairs = agreement(select_votes(frame)).pairs
    assert len(pairs) == 3
    for pair in pairs.itertuples():
        both = matrix(frame)[[int(pair.rater), int(pair.other)]].dropna().to_numpy(int) - 1
        table = np.bincount(both @ [5, 1], minlength=25).reshape(5, 5)
        weighted = inter_rater.cohens_kappa(table, wt="quadratic")
        assert pair.clips == len(both)
        assert pair.cohen_kappa == pytest.approx(inter_rater.cohens_kappa(table).kappa)
        assert pair.weighted_kappa == pytest.approx(weighted.kappa)


def test_the_six_iccs_and_their_intervals(seed):
    frame = simulated_votes(15, 4, kind="slider", seed=seed)
    expected = pingouin.intraclass_corr(frame, targets="clip", raters="rater", ratings="label")
    found = intraclass(select_votes(frame))
    intervals = expected.filter(like="CI95").iloc[:, 0]
    for form, value, interval in zip(FORMS, expected["ICC"], intervals, strict=True):
        assert found[form].value == pytest.approx(value)
        assert [found[form].low, found[form].high] == pytest.approx(interval, abs=0.0051)


def test_a_sparse_icc_matches_least_squares_on_the_full_design_matrix(seed):
    frame = simulated_votes(30, 12, 3, kind="slider", seed=seed)
    frame["rater"] += 100 * (frame["clip"] < 10)  # two sets of raters who share no clip
    clip, rater = (np.eye(200)[frame[name]] for name in ("clip", "rater"))
    both, y = np.hstack([clip, rater]), frame["label"].to_numpy()

    def left(design):
        return np.eye(len(y)) - design @ np.linalg.pinv(design)

    error = y @ left(both) @ y / np.trace(left(both))
    of_clips, of_raters = (
        (y @ left(other) @ y - error * np.trace(left(other))) / np.trace(own.T @ left(other) @ own)
        for own, other in ((clip, rater), (rater, clip))
    )
    found = intraclass(select_votes(frame))
    assert found["icc_3_1"].value == pytest.approx(of_clips / (of_clips + error))
    assert found["icc_2_k"].value == pytest.approx(of_clips / (of_clips + (of_raters + error) / 3))


@pytest.mark.parametrize("name", ["krippendorff_alpha", "fleiss_kappa", "gwet_ac1", "gwet_ac2"])
def test_an_interval_is_that_of_really_leaving_each_performer_out(name, seed):
    frame = simulated_votes(24, 6, performers=6, seed=seed).sample(frac=0.6, random_state=seed)
    parts = [frame, *(frame[frame["performer"] != performer] for performer in range(6))]
    found = [
        all_coefficients(select_votes(part, level="interval", options=list("12345")))[name]
        for part in parts
    ]
    expected = jackknife(np.array([estimate.value for estimate in found]), undefined="")
    assert found[0].low == pytest.approx(expected.low)
    rare_labels = 0 if name.startswith("gwet") else 0.1
    assert -1e-9 < found[0].high - expected.high < rare_labels + 1e-9


def test_mcnemar_and_bowker(seed):
    two, five = (
        contingency(select_votes(simulated_votes(80, 2, kind=k, seed=seed)), rows="0", columns="1")
        for k in ("choice", "scale")
    )
    assert two.mcnemar_p == pytest.approx(contingency_tables.mcnemar(two.table, exact=True).pvalue)
    table = five.table + 1e-12 * (five.table + five.table.T == 0)
    symmetry = contingency_tables.SquareTable(table, shift_zeros=False).symmetry()
    assert five.bowker_p == pytest.approx(symmetry.pvalue)


def test_means_and_medians(seed):
    frame = simulated_votes(10, 6, kind="slider", seed=seed)
    votes, labels = select_votes(frame), matrix(frame)
    low, high = stats.ttest_1samp(labels, 0, axis=1).confidence_interval()
    means = consensus(votes).table
    assert np.allclose(means[["label", "low", "high"]].T, [labels.mean(axis=1), low, high])
    assert np.allclose(consensus(votes, method="median").table["label"], labels.median(axis=1))
