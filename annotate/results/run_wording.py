"""What sets a run apart from the others, in the words of its pages and of the methods section."""

from collections.abc import Mapping
from typing import Any

from analysis.learning.recipe import DEFAULT_RECIPE
from annotate.results.models import Run
from annotate.results.viewpoint import Viewpoint
from annotate.studies.questions import KINDS

_OF_CLASSES = {
    "majority": "majority labels",
    "weighted": "reliability-weighted labels",
    "soft": "shares of votes",
}
_SETTINGS = {
    "descriptors": "descriptors: {}",
    "labels": "{} labels",
    "task": "as {}",
    "group_by": "folds grouped by {}",
    "folds": "{} folds",
    "repeats": "repeats: {}",
    "seed": "seed {}",
}


def labels_learnt(run: Run, result: Mapping[str, Any]) -> str:
    """A recipe's `majority` is the mean where the answers are a scale."""
    labels = result["recipe"]["labels"]
    if result["data"]["classes"]:
        return _OF_CLASSES[labels]
    if KINDS[run.question.kind].compares:
        return "scores"
    return "rater-corrected mean ratings" if labels == "weighted" else "mean ratings"


def unusual_settings(run: Run) -> dict[str, str]:
    """What its recipe asked for that is not the default, as text by the setting's name."""
    usual = DEFAULT_RECIPE.to_dict()
    return {
        name: ",".join(given) if isinstance(given, list) else str(given)
        for name in usual
        if (given := run.recipe.get(name, usual[name])) != usual[name]
    }


def run_subject(run: Run) -> str:
    """Its question, and each choice that the name of its model does not tell."""
    view = Viewpoint.parse(run.view)
    chosen = [_SETTINGS[k].format(v) for k, v in unusual_settings(run).items() if k in _SETTINGS]
    cut = [f"cut at {view.cut}"] * bool(view.cut)
    return " · ".join([view.topic or run.question.name, *cut, *chosen])
