"""The learners by name. The first of each kind is the default."""

from analysis.errors import EarpanelError
from analysis.learning.learners import bayes, linear, neighbours, trees
from analysis.learning.learners.training import Learner, constant

BASELINE = "baseline"

CLASSIFIERS: dict[str, Learner] = {
    "logistic": linear.logistic,
    "naive-bayes": bayes.naive_bayes,
    "bayes-net": bayes.bayes_net,
    "knn": neighbours.knn,
    "sgd": linear.sgd,
    "svm": linear.svm,
    "lmt": trees.logistic_model_tree,
    "stump": trees.stump,
    "forest": trees.forest,
    BASELINE: constant,
}

REGRESSORS: dict[str, Learner] = {
    "ridge": linear.ridge,
    "linear": linear.linear,
    "knn": neighbours.knn,
    "svm": linear.support_vector_regression,
    "forest": trees.forest,
    BASELINE: constant,
}


def learners_named(choice: tuple[str, ...], *, scale: bool) -> dict[str, Learner]:
    """The chosen learners: the default one for no choice, every one for `all`."""
    known = REGRESSORS if scale else CLASSIFIERS
    if "all" in choice:
        return dict(known)
    for name in choice:
        if name not in known:
            raise EarpanelError(
                f"{name!r} does not learn {'a scale' if scale else 'classes'}; "
                f"choose from {', '.join(known)}"
            )
    return {name: known[name] for name in choice or list(known)[:1]}


def single_learner(choice: tuple[str, ...], *, scale: bool) -> tuple[str, Learner]:
    chosen = learners_named(choice, scale=scale)
    if len(chosen) > 1:
        raise EarpanelError(f"Choose one of {', '.join(chosen)}: only “evaluate” takes several.")
    return next(iter(chosen.items()))
