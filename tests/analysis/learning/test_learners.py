import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from analysis.learning.entropy import mdl_cuts
from analysis.learning.estimator import Classifier
from analysis.learning.fitting import fit, independent_share
from analysis.learning.learners import bayes, linear
from analysis.learning.learners.registry import CLASSIFIERS, REGRESSORS
from analysis.learning.learners.training import Training
from analysis.learning.scaling import fit_scaling


def blobs(classes=2, clips=120, apart=1.5, seed=0):
    random = np.random.default_rng(seed)
    labels = np.arange(clips) % classes
    x = random.normal(size=(clips, 5))
    x[np.arange(clips), labels] += apart
    return x, labels


def training(x, labels):
    return Training(x, np.eye(labels.max() + 1)[labels], np.ones(len(x)), 0)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("logistic", LogisticRegression(C=1 / linear.logistic_penalty(5), tol=1e-9)),
        ("knn", KNeighborsClassifier(13)),
        ("stump", DecisionTreeClassifier(max_depth=1, criterion="entropy")),
        ("naive-bayes", GaussianNB(var_smoothing=bayes.VARIANCE_FLOOR / 1.5)),
    ],
)
def test_probabilities_are_scikit_learns(name, oracle, classes):
    (x, labels), (new, _) = blobs(classes), blobs(classes, seed=1)
    ours = CLASSIFIERS[name](training(x, labels))(new)
    assert ours == pytest.approx(oracle.fit(x, labels).predict_proba(new), abs=2e-3)


def test_bayes_net_is_naive_bayes_on_mdl_intervals():
    x, labels = blobs(3)
    intervals = (x[:, :, None] > mdl_cuts(x, labels)).sum(axis=2)
    expected = CategoricalNB(alpha=0.5).fit(intervals, labels).predict_proba(intervals)
    assert intervals.max() > 0
    assert bayes.bayes_net(training(x, labels))(x) == pytest.approx(expected)


@pytest.mark.parametrize(("clips", "descriptors"), [(12, 40), (80, 1), (176, 16)])
def test_the_svm_is_scikit_learns(clips, descriptors):
    random = np.random.default_rng(clips)
    x, weights = random.normal(size=(clips, descriptors)), random.uniform(0.05, 3, clips)
    x[:, -1] = x[:, 0].round()
    classes = (x[:, 0] + random.normal(size=clips) > 0.3) * 1
    said = linear.svm(Training(x, np.eye(2)[classes], weights, 0))(x)
    expected = SVC(kernel="linear", tol=1e-7).fit(x, classes, weights).decision_function(x)
    assert np.log(said[:, 1] / said[:, 0]) == pytest.approx(expected, abs=2e-3)


def test_a_soft_label_counts_as_its_votes():
    x, labels = blobs()
    share = 0.2 + 0.6 * labels
    ours = linear.logistic(Training(x, np.column_stack([1 - share, share]), np.ones(len(x)), 0))
    oracle = LogisticRegression(C=1 / linear.logistic_penalty(5), tol=1e-9)
    oracle.fit(np.vstack([x, x]), np.repeat([0, 1], len(x)), np.append(1 - share, share))
    assert ours(x) == pytest.approx(oracle.predict_proba(x), abs=1e-3)


def test_the_model_tree_splits_only_where_one_line_will_not_do():
    x, labels = blobs(clips=400)
    plain = training(x, labels)
    assert CLASSIFIERS["lmt"](plain)(x) == pytest.approx(linear.logistic(plain)(x))

    bent = np.where(x[:, 2] > 0, x[:, 3] > -0.6, x[:, 3] < -0.6).astype(int)
    right = {
        name: (CLASSIFIERS[name](training(x, bent))(x).argmax(axis=1) == bent).mean()
        for name in ("lmt", "logistic")
    }
    assert right["lmt"] > 0.93 > 0.8 > right["logistic"]


@pytest.mark.parametrize("name", [name for name in CLASSIFIERS if name != "baseline"])
def test_a_class_absent_from_training_is_never_predicted(name):
    x, labels = blobs(apart=4, clips=60)
    said = fit(CLASSIFIERS[name], x, np.eye(3)[2 * labels], np.arange(60), 0)(x)
    assert said.sum(axis=1) == pytest.approx(1)
    assert said[:, 1] == pytest.approx(0)
    assert (said.argmax(axis=1) == 2 * labels).mean() > 0.9


@pytest.mark.parametrize("name", [name for name in REGRESSORS if name != "baseline"])
def test_every_regressor_follows_a_line(name):
    (x, _), (new, _) = blobs(), blobs(seed=1)
    said = fit(REGRESSORS[name], x, 50 + 10 * x[:, :1], np.arange(len(x)), 0)(new)
    assert np.corrcoef(said[:, 0], new[:, 0])[0, 1] > 0.9
    assert said.mean() == pytest.approx(50 + 10 * new[:, 0].mean(), abs=2)


def test_linear_is_least_squares():
    x, labels = blobs()
    ours = linear.linear(Training(x, labels[:, None] * 1.0, np.ones(len(x)), 0))(x)
    assert ours[:, 0] == pytest.approx(LinearRegression().fit(x, labels).predict(x))


def test_ridge_shrinks_noise_away():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(60, 50)), random.normal(size=(60, 1))
    said = linear.ridge(Training(x, y, np.ones(60), 0))(random.normal(size=(200, 50)))
    assert said.std() < 0.4


def test_scaling_fills_gaps_caps_outliers_and_ignores_constants():
    scale = fit_scaling(np.array([[1, 0.1, np.nan], [3, 0.1, np.nan], [np.nan, 0.1, np.nan]]))
    assert scale(np.array([[3, 9, 5], [np.nan, 0, 0], [99, 0, 0]])).tolist() == [
        [1, 0, 0],
        [0, 0, 0],
        [3, 0, 0],
    ]


def test_a_long_tail_is_evened_out_in_any_unit_and_the_rest_are_left_alone():
    z = np.random.default_rng(0).normal(size=(500, 1)).clip(-2.5, 2.5)
    x = np.hstack([np.exp(z), 1200 * np.exp(z), z + 10, np.exp(z) - 1])
    scaled = fit_scaling(x)(x)
    assert np.corrcoef(scaled[:, 0], z[:, 0])[0, 1] > 0.99
    assert scaled[:, 1] == pytest.approx(scaled[:, 0])
    assert scaled[:, 2:] == pytest.approx(((x - x.mean(0)) / x.std(0)).clip(-3, 3)[:, 2:])


def test_a_performers_clips_count_as_one_only_if_their_labels_are_alike():
    performers = np.repeat(np.arange(10), 8)
    assert independent_share(np.eye(2)[performers % 2], performers) == pytest.approx(1 / 8)
    assert independent_share(np.eye(2)[np.arange(80) % 2], performers) == 1


def test_classifiers_work_in_scikit_learn():
    x, labels = blobs(apart=3)
    x[0, 0] = np.nan
    names = np.array(["bad", "good"])[labels]
    assert cross_val_score(Classifier("bayes-net"), x, names, scoring="roc_auc").mean() > 0.95
