"""Choosing an experiment and its recipe. Every default is right for one click."""

from typing import Any

from django import forms

from analysis.descriptors.catalogue import FAMILIES
from analysis.learning.recipe import LIMITS, UNGROUPED, Recipe
from annotate.results.viewpoint import Viewpoint
from annotate.studies.questions import KINDS
from annotate.workspace.focus import Focus

_LABELS = {
    "majority": "The majority, or on a scale the mean",
    "weighted": "Weighted by each rater's reliability",
    "soft": "Soft: each answer's share of the votes",
}


def _number(name: str, label: str) -> forms.IntegerField:
    least, most = LIMITS[name]
    return forms.IntegerField(
        label=label, min_value=least, max_value=most, initial=getattr(Recipe, name), required=False
    )


class RunForm(forms.Form):
    first = forms.ChoiceField(label="Learn the labels of", required=False)
    second = forms.ChoiceField(label="In a comparison, against those of", required=False)
    classifier = forms.ChoiceField(label="Model", required=False)
    labels = forms.ChoiceField(label="Labels", choices=list(_LABELS.items()), required=False)
    cut = forms.CharField(
        label="Cut the scale in two at",
        required=False,
        max_length=30,
        help_text="The lowest answer of the upper class. Leave it empty to learn the scale itself.",
    )
    descriptors = forms.CharField(
        label="Descriptors",
        required=False,
        max_length=5000,
        help_text=f"Names or sets ({', '.join(FAMILIES)}, all), with commas between. Leave it "
        "empty for the usual choice.",
    )
    group_by = forms.ChoiceField(label="Keep together in one fold", required=False)
    folds = _number("folds", "Folds")
    repeats = _number("repeats", "Repeats")
    seed = _number("seed", "Seed")

    def __init__(self, data: Any, focus: Focus) -> None:
        from analysis.learning.learners.registry import CLASSIFIERS, REGRESSORS

        super().__init__(data, label_suffix="")
        self.focus, study = focus, focus.question.study
        groups = [group.name for group in study.groups.all()]
        pools = ["+".join(g for g in groups if g != one) for one in groups if len(groups) > 2]
        sources = [(name, name) for name in dict.fromkeys([*groups, *pools, "+".join(groups)])]
        on_a_scale = KINDS[focus.question.kind].level != "nominal"
        learners = [*(REGRESSORS if on_a_scale else ()), *CLASSIFIERS]
        metadata = study.clips.values_list("metadata", flat=True).first() or {}
        choices = {
            "first": [("", "The usual: experts in a comparison, else the crowd"), *sources],
            "second": [("", "All the other groups"), *sources],
            "classifier": [
                ("", "The usual"),
                *((name, name) for name in dict.fromkeys(learners)),
                ("all", "All of them, side by side (for cross-validation)"),
            ],
            "group_by": [
                ("", "Each performer's clips, if performers are known"),
                *((key, f"Clips with the same {key}") for key in ["score", *sorted(metadata)]),
                (UNGROUPED, "Nothing: plain folds, which are optimistic"),
            ],
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]
        self.other_groups = groups
        if not on_a_scale:
            del self.fields["cut"]

    def settings(self, experiment: str) -> dict[str, Any]:
        """As `actions.results.start_run` takes them."""
        given = {
            name: value for name, value in self.cleaned_data.items() if value not in ("", None)
        }
        recipe = {key: given[key] for key in ("labels", "group_by", *LIMITS) if key in given}
        recipe["classifiers"] = [given["classifier"]] if "classifier" in given else []
        recipe["descriptors"] = given.get("descriptors", "").replace(",", " ").split()
        first, second = given.get("first", ""), given.get("second", "")
        view = Viewpoint(topic=self.focus.viewpoint.topic, cut=given.get("cut", ""))
        groups = [first] if first else []
        if experiment == "compare" and (first or second):
            rest = "+".join(g for g in self.other_groups if g not in (first or second).split("+"))
            groups = [first or rest, second or rest]
        return {"groups": groups, "recipe": recipe, "view": str(view)}
