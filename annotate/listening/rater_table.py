"""What a researcher is told about raters. Only `approval_rows` has recruiters' ids."""

from typing import Any

from django.db.models import F

from analysis.trials import headphones
from analysis.trials.questionnaire import score_subscales
from annotate.listening.models import Rater, Slot, Trial
from annotate.studies.models import QUESTIONNAIRES, Study

RATER_HELP = {
    "rater": "The rater's pseudonym, or their name in an imported file.",
    "group": "The rater's group.",
    "outcome": f"One of: {', '.join(Rater.Outcome.values)}, imported.",
    "step": f"The step that they reached: {', '.join(Rater.Step.values)}.",
    "excluded": "Why their votes are left out of the results; empty if they are not.",
    "consented_at": "When they gave consent, in UTC.",
    "minutes": "From consent to their last answer.",
    "trials": "Trials answered, of every purpose.",
    "headphones": "passed or failed; empty if the check is not finished.",
    "headphone_scores": f"Right answers out of {headphones.TRIALS} in each attempt.",
    "golds": "Gold trials given.",
    "gold_mistakes": "Gold trials answered wrongly.",
    "repeats": "Repeats given.",
    "changed_repeats": "Repeats answered differently from the first time.",
    "hasty_answers": "Answers that came faster than the clip could be heard.",
    "unheard_clips": "Trials passed on with “I can't hear this”.",
}
APPROVAL_COLUMNS = ("id", "outcome", "minutes")
_COUNTS = ("golds", "gold_mistakes", "repeats", "changed_repeats", "hasty_answers", "unheard_clips")


def rater_columns(study: Study) -> dict[str, str]:
    """What each column of `rater_rows` means: the fixed ones, then items, then subscales."""
    items = [item for key in QUESTIONNAIRES for item in study.items_of(key)]
    subscales = {
        _subscale_column(item["subscale"]): "The mean of its items, reverse-keyed ones turned over."
        for item in items
        if item["subscale"]
    }
    return RATER_HELP | {item_column(item["name"]): item["prompt"] for item in items} | subscales


def rater_rows(study: Study) -> list[dict[str, Any]]:
    """One row a rater, from one query. What is not known is None."""
    items = [item for key in QUESTIONNAIRES for item in study.items_of(key)]
    raters = Rater.objects.filter(group__study=study).defer("consent").order_by("pk")
    rows = []
    for rater in raters.annotate(group_name=F("group__name")):
        answers = rater.questionnaire | (rater.closing_questionnaire or {})
        scores = score_subscales(items, answers)
        rows.append(
            {
                "rater": rater.name,
                "group": rater.group_name,
                "outcome": rater.outcome if rater.consented_at else "imported",
                "step": rater.step if rater.consented_at else None,
                "excluded": rater.excluded,
                "consented_at": rater.consented_at and rater.consented_at.isoformat(),
                "minutes": _minutes(rater),
                "trials": rater.answered,
                "headphones": _headphone_result(rater.headphone_scores),
                "headphone_scores": " ".join(map(str, rater.headphone_scores)) or None,
                **{count: getattr(rater, count) for count in _COUNTS},
                **{item_column(item["name"]): answers.get(item["name"]) for item in items},
                **{_subscale_column(name): score for name, score in scores.items()},
            }
        )
    return rows


def approval_rows(study: Study) -> list[tuple[str, str, float | None]]:
    """Rows of `APPROVAL_COLUMNS`, sorted by id, so that their order gives no pseudonym away."""
    recruited = Rater.objects.filter(group__study=study).exclude(recruiter_id="")
    return sorted((rater.recruiter_id, rater.outcome, _minutes(rater)) for rater in recruited)


def playback_faults(study: Study) -> list[dict[str, Any]]:
    """Each report of “I can't hear this”, newest first: one row for each clip of the trial."""
    unheard = Trial.objects.filter(group__study=study).exclude(fault="")
    slots = Slot.objects.filter(trial__in=unheard)
    fields = {
        "clip": "clip__name",
        "rater": "trial__rater__name",
        "group": "trial__group__name",
        "at": "trial__answered_at",
        "fault": "trial__fault",
    }
    found = slots.order_by("-trial__answered_at", "position").values_list(*fields.values())
    return [dict(zip(fields, row, strict=True)) for row in found]


def item_column(name: str) -> str:
    return f"item: {name}" if name in RATER_HELP else name


def _subscale_column(name: str) -> str:
    return f"subscale: {name}"


def _minutes(rater: Rater) -> float | None:
    if not (rater.consented_at and rater.active_at):
        return None
    return round((rater.active_at - rater.consented_at).total_seconds() / 60, 1)


def _headphone_result(scores: list[int]) -> str | None:
    if scores and scores[-1] >= headphones.TO_PASS:
        return "passed"
    return "failed" if len(scores) >= headphones.ATTEMPTS else None
