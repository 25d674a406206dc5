"""How the definition is spread over pages, and which settings are shown when.

A setting's place is its keys joined by dots, without the numbers of rows: "questions.options".
"""

from collections.abc import Iterable
from dataclasses import dataclass

from analysis.trials import kinds
from annotate.studies.group_sections import RECRUITERS, RecruiterSection
from annotate.studies.models import QUESTIONNAIRES, Group, Study
from annotate.studies.questions import KINDS


@dataclass(frozen=True)
class Part:
    title: str
    keys: tuple[str, ...]
    introduction: str


PARTS = {
    "questions": Part(
        "Questions",
        ("questions",),
        "All the questions are asked on one screen, about each clip. Once a question has votes, "
        "its words and options stay as they are.",
    ),
    "comparison": Part("Comparisons", ("comparison",), "Which clips meet in a trial."),
    "groups": Part(
        "Groups",
        ("groups", "stopping"),
        "Each group hears every clip and gets labels of its own, so that groups can be compared.",
    ),
    "texts": Part(
        "Title and texts",
        ("title", "language", "consent", "instructions", "thanks", "simulated", "seed"),
        "What raters read before and after they listen.",
    ),
    "steps": Part(
        "Listening and steps",
        ("listening", "steps", "beside"),
        "How clips are played, and what raters do first.",
    ),
    "questionnaires": Part(
        "Questionnaires",
        ("questionnaire", "eligibility", "closing_questionnaire"),
        "Questions about the raters themselves. Results can be split by their answers.",
    ),
    "checks": Part(
        "Training and checks",
        ("training", "gold", "quality"),
        "Teach raters the task, and find out who is listening with care. All of it is optional.",
    ),
    "pitch": Part(
        "Pitch tracking",
        ("pitch",),
        "How the pitch is found for descriptors and models. Raters are not affected.",
    ),
}
ROW_NOUNS = {
    "questions": "question",
    "groups": "group",
    "eligibility": "rule",
    "training": "practice trial",
    "gold": "gold clip",
    **{f"{key}.items": "item" for key in QUESTIONNAIRES},
}
FOLDED = {
    *("simulated", "seed", "groups.shared_clips", "groups.recruiter", "listening.lossless"),
    *("listening.even_loudness", "comparison.appearances", "comparison.times"),
    *(f"{key}.items.{name}" for key in QUESTIONNAIRES for name in ("subscale", "reverse")),
    *(f"quality.max_{name}" for name in ("gold_mistakes", "changed_repeats")),
    *(f"quality.max_{name}" for name in ("hasty_answers", "unheard_clips")),
}

_WITH_OPTIONS = [name for name, kind in KINDS.items() if kind.has_options]
_ITEM_NEEDS = {
    ("options", "captions"): ["choice", "scale"],
    ("low", "high"): ["number"],
    ("subscale", "reverse"): ["scale", "number"],
}
APPLIES_WHEN: dict[str, tuple[str, list[str]]] = {
    "questions.options": ("kind", _WITH_OPTIONS),
    "questions.captions": ("kind", [*_WITH_OPTIONS, "slider"]),
    **{f"questions.{name}": ("kind", ["slider"]) for name in ("low", "high", "step")},
    "groups.invite": ("access", [Group.Access.INVITE]),
    "groups.recruiter": ("access", [Group.Access.LINK]),
    **{
        f"groups.recruiter.{name}": ("kind", [kind for kind in RECRUITERS if kind != "none"])
        for name in RecruiterSection().fields
        if name != "kind"
    },
    **{
        f"{key}.items.{name}": ("kind", item_kinds)
        for key in QUESTIONNAIRES
        for names, item_kinds in _ITEM_NEEDS.items()
        for name in names
    },
}
"""A setting that applies only while its neighbour has one of some values."""

_COMPARISONS = [name for name, kind in KINDS.items() if kind.compares]
_TRIAL_KINDS = {
    "comparison.size": [kinds.BEST_WORST],
    "comparison.appearances": [name for name in _COMPARISONS if name != kinds.MUSHRA],
    **{f"comparison.{name}": [kinds.MUSHRA] for name in ("reference", "anchors", "post_screening")},
    **{f"{key}.against": _COMPARISONS for key in ("training", "gold")},
    **{f"{key}.answers": [""] for key in ("training", "gold")},
}
SUGGESTED = {
    "training.clip": "clips",
    "gold.clip": "clips",
    "eligibility.item": "asked",
    "listening.require": "listening",
    **dict.fromkeys(("beside.reference", "beside.image", "comparison.within"), "columns"),
}
MOST_SUGGESTIONS = 2000


def parts_of(study: Study) -> dict[str, Part]:
    return {key: part for key, part in PARTS.items() if key != "comparison" or study.compared_by}


def concerns(study: Study, place: str) -> bool:
    return study.compared_by in _TRIAL_KINDS.get(place, [study.compared_by])


def suggestions(study: Study, part: Part) -> dict[str, Iterable[str]]:
    """The lists that a part's text fields offer, by the names in `SUGGESTED`."""
    clips = study.clips.order_by("name")[:MOST_SUGGESTIONS]
    lists = {
        "clips": lambda: clips.values_list("name", flat=True),
        "asked": lambda: [item["name"] for item in study.items_of("questionnaire")],
        "listening": lambda: ["full", "none", "5"],
        "columns": lambda: sorted({"performer"}.union(*clips.values_list("metadata", flat=True))),
    }
    wanted = {name for place, name in SUGGESTED.items() if place.split(".")[0] in part.keys}
    return {name: lists[name]() for name in wanted}
