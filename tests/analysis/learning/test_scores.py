import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as oracle
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from analysis.learning import metrics
from analysis.learning.confusion import class_measures, confusion_matrix, roc_curves
from analysis.learning.folds import assign_folds, class_strata, shuffle_among_units
from analysis.learning.scoring import score
from analysis.learning.significance import corrected_t_test, holm, paired_difference


@given(seed=st.integers(0, 1000), classes=st.integers(2, 4))
def test_weighted_class_metrics_are_scikit_learns(seed, classes):
    random = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), random.integers(classes, size=30))
    said = random.integers(1, 4, size=(len(truth), classes)).astype(float)
    said /= said.sum(axis=1, keepdims=True)
    weights = random.exponential(size=len(truth))
    ours = [metric(truth, said, weights[None])[0] for metric in metrics.CLASS_METRICS.values()]
    confidence = said[:, 1] if classes == 2 else said
    assert ours == pytest.approx(
        [
            oracle.balanced_accuracy_score(truth, said.argmax(1), sample_weight=weights),
            oracle.accuracy_score(truth, said.argmax(1), sample_weight=weights),
            oracle.roc_auc_score(truth, confidence, sample_weight=weights, multi_class="ovr"),
        ]
    )


@given(seed=st.integers(0, 1000))
def test_a_weight_of_two_is_a_clip_counted_twice(seed):
    random = np.random.default_rng(seed)
    truth, said, counts = random.integers(1, 6, size=(3, 30)).astype(float)
    ours = [m(truth, said[:, None], counts[None])[0] for m in metrics.SCALE_METRICS.values()]
    truth, said = truth.repeat(counts.astype(int)), said.repeat(counts.astype(int))
    assert ours == pytest.approx(
        [
            stats.spearmanr(truth, said).statistic,
            oracle.r2_score(truth, said),
            oracle.mean_absolute_error(truth, said),
        ]
    )


def test_the_thesis_confusion_matrix_gives_its_measures():
    truth, said = (
        np.repeat([0, 0, 1, 1], [69, 19, 14, 74]),
        np.repeat([0, 1, 0, 1], [69, 19, 14, 74]),
    )
    confusion = confusion_matrix(truth, np.eye(2)[said][None])
    good, bad, average = class_measures(confusion, ["good", "bad"])
    keys = ("precision", "recall", "false_positive_rate", "f_measure")
    assert confusion.tolist() == [[69, 19], [14, 74]]
    assert [good[key] for key in keys] == pytest.approx([0.831, 0.784, 0.159, 0.807], abs=6e-4)
    assert [bad[key] for key in keys] == pytest.approx([0.796, 0.841, 0.216, 0.818], abs=6e-4)
    assert [average[key] for key in keys] == pytest.approx([0.814, 0.813, 0.188, 0.812], abs=6e-4)


def test_the_roc_curve_encloses_its_area():
    random = np.random.default_rng(0)
    truth = np.arange(200) % 2
    first = (random.normal(size=200) - truth).round(1)
    [curve] = roc_curves(truth, np.column_stack([first, -first])[None], ["a", "b"])
    area = np.trapezoid(curve["true_positive_rate"], curve["false_positive_rate"])
    assert area == pytest.approx(oracle.roc_auc_score(truth == 0, first), abs=0.01)


def accuracy_of(right, units):
    truth = units % 2
    return score(truth, np.eye(2)[np.where(right, truth, 1 - truth)][None], units, seed=0)[
        "accuracy"
    ]


def test_with_one_clip_a_unit_the_interval_is_jeffreys():
    found = accuracy_of(np.arange(50) < 40, np.arange(50)).estimate
    assert (found.low, found.high) == pytest.approx(
        proportion_confint(40, 50, method="jeffreys"), abs=0.015
    )


def test_eighty_right_answers_from_ten_performers_are_worth_ten():
    found = accuracy_of(np.ones(80, bool), np.arange(80) // 8).estimate
    assert (found.value, found.high) == (1, 1)
    assert found.low == pytest.approx(proportion_confint(10, 10, method="jeffreys")[0], abs=0.03)


def test_a_correlation_interval_covers_the_truth_with_few_performers():
    random = np.random.default_rng(0)
    units = np.arange(40) // 4

    def sample(units):
        truth, quirk = random.normal(size=(2, units.max() + 1))[:, units]
        return truth, truth + 0.7 * quirk + 0.3 * random.normal(size=len(units))

    true = stats.spearmanr(*sample(np.arange(100_000))).statistic
    covered = 0
    for _ in range(100):
        truth, said = sample(units)
        found = score(truth, said[None, :, None], units, seed=0, headline_only=True)["spearman"]
        covered += found.estimate.low <= true <= found.estimate.high
    assert covered >= 88


@pytest.mark.parametrize(("performers", "significant"), [(10, False), (200, True)])
def test_the_same_difference_needs_enough_performers(performers, significant):
    units = np.arange(8 * performers) // 8
    better, worse = accuracy_of(units >= 0, units), accuracy_of(units >= performers / 5, units)
    found = paired_difference(better, worse, differing=performers // 5, limit=1)
    assert found.value == pytest.approx(0.2)
    assert found.significant is significant
    assert (found.low > 0) is significant


def test_the_corrected_t_test_widens_the_plain_one():
    differences = np.random.default_rng(0).normal(0.02, 0.05, size=100)
    t = stats.ttest_1samp(differences, 0).statistic / np.sqrt(1 + 100 / 9)
    assert corrected_t_test(differences, folds=10) == pytest.approx(2 * stats.t.sf(t, 99))
    assert corrected_t_test(np.zeros(100), folds=10) == 1


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_is_statsmodels_and_skips_tests_not_made(p):
    ours = holm(np.array([np.nan, *p]))
    assert np.isnan(ours[0])
    assert ours[1:] == pytest.approx(multipletests(p, method="holm")[1])


@given(seed=st.integers(0, 1000))
def test_folds_keep_units_whole_and_spread_a_rare_class(seed):
    units = np.repeat(np.arange(30), np.random.default_rng(seed).integers(1, 5, size=30))
    classes = (units < 3).astype(int)
    folds = assign_folds(units, class_strata(units, classes), folds=5, repeats=3, seed=seed)
    assert len(np.unique(folds, axis=0)) == 3
    for repeat in folds:
        assert len(set(zip(units, repeat, strict=True))) == 30
        assert len(set(repeat)) == 5
        assert len(set(repeat[classes == 1])) == 3


def test_shuffled_labels_stay_alike_within_a_performer():
    units = np.arange(40) % 10
    shuffled = shuffle_among_units(units * 2, units, np.random.default_rng(0))
    assert sorted(shuffled) == sorted(units * 2)
    assert (shuffled != units * 2).any()
    assert len(set(zip(units, shuffled, strict=True))) == 10
