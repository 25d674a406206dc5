"""Learners that split the clips at thresholds."""

import numpy as np

from analysis.learning.entropy import best_split
from analysis.learning.learners.linear import logistic
from analysis.learning.learners.training import Predictor, Training, constant

SMALLEST_LEAF = 15
TREES = 100


def stump(training: Training) -> Predictor:
    split = best_split(training.x, training.mass)
    if split is None:
        return constant(training)
    below = training.x[:, split[0]] <= split[1]
    return _branch(split, constant(training.rows(below)), constant(training.rows(~below)))


def logistic_model_tree(training: Training) -> Predictor:
    return _grow(training)[0]


def _grow(training: Training) -> tuple[Predictor, float]:
    """A tree and its cost: its log loss, plus Akaike's charge for each leaf's coefficients and
    the cost of naming each split. A split stays only if it lowers that cost."""
    clips, descriptors = training.x.shape
    mixed = np.count_nonzero(training.y.sum(axis=0)) > 1
    leaf = logistic(training) if mixed else constant(training)
    charge = (descriptors + 1) * (training.y.shape[1] - 1)
    split_charge = np.log(clips * descriptors)
    cost = charge - float((training.mass * np.log(leaf(training.x) + 1e-12)).sum())
    if cost <= 2 * charge + split_charge:  # not even two perfect leaves would pay
        return leaf, cost
    split = best_split(training.x, training.mass, smallest=SMALLEST_LEAF)
    if split is None:
        return leaf, cost
    below = training.x[:, split[0]] <= split[1]
    (low, low_cost), (high, high_cost) = _grow(training.rows(below)), _grow(training.rows(~below))
    split_cost = low_cost + high_cost + split_charge
    return (_branch(split, low, high), split_cost) if split_cost < cost else (leaf, cost)


def _branch(split: tuple[int, float], low: Predictor, high: Predictor) -> Predictor:
    column, threshold = split
    return lambda x: np.where(x[:, [column]] <= threshold, low(x), high(x))


def forest(training: Training) -> Predictor:
    """Regression trees on the class shares, which split as Gini's index does and take soft labels
    and scales unchanged."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    # scikit-learn's own forest spends most of its time checking and cloning trees this small.
    x, y = np.asfortranarray(training.x, dtype=np.float32), training.y
    random = np.random.RandomState(training.seed)
    samples = random.multinomial(len(x), training.weights / training.weights.sum(), size=TREES)
    offered = 1 / 3 if y.shape[1] == 1 else "sqrt"
    with config_context(skip_parameter_validation=True):
        trees = [
            DecisionTreeRegressor(min_samples_leaf=3, max_features=offered, random_state=random)
            .fit(x, y, sample_weight=counts.astype(float), check_input=False)
            .tree_
            for counts in samples
        ]

    def predict(rows: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(rows, dtype=np.float32)
        return np.mean([tree.predict(rows) for tree in trees], axis=0).reshape(-1, y.shape[1])

    return predict
