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

THESIS = ("logistic", "naive-bayes", "bayes-net", "knn", "sgd", "svm", "lmt")
"""Those of its Table 4.2, which a recipe may name together as `thesis`."""

REGRESSORS: dict[str, Learner] = {
    "ridge": linear.ridge,
    "linear": linear.linear,
    "knn": neighbours.knn,
    "svm": linear.support_vector_regression,
    "forest": trees.forest,
    BASELINE: constant,
}


def spelt_out(choice: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for word in choice for name in (THESIS if word == "thesis" else [word]))


def learners_named(choice: tuple[str, ...], *, scale: bool) -> dict[str, Learner]:
    """The chosen learners: the default one for no choice, every one for `all`."""
    known = REGRESSORS if scale else CLASSIFIERS
    if "all" in choice:
        return dict(known)
    choice = spelt_out(choice)
    for name in choice:
        if name not in known:
            raise EarpanelError(
                f"“{name}” is no learner of {'a scale' if scale else 'classes'}. "
                f"Choose from {', '.join(known)}."
            )
    return {name: known[name] for name in choice or list(known)[:1]}


def single_learner(choice: tuple[str, ...], *, scale: bool) -> tuple[str, Learner]:
    chosen = learners_named(choice, scale=scale)
    if len(chosen) > 1:
        raise EarpanelError(f"Choose one of {', '.join(chosen)}: only “evaluate” takes several.")
    return next(iter(chosen.items()))
