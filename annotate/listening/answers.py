"""Storing a rater's answer. It is always stored, and never twice."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.errors import EarpanelError
from annotate.listening import places
from annotate.listening.assignment import Standing, assign, locked
from annotate.listening.models import Rater, Trial, Vote
from annotate.studies.models import Question, Study

SURPLUS = "surplus: it came after its place was refilled"
AFTER_CLOSING = "it came after the study closed"


@transaction.atomic
def record_answer(
    rater: Rater,
    trial_token: str,
    *,
    answers: Mapping[str, str],
    revision: int = 0,
    **listening: Any,
) -> Standing:
    """Store an answer, unless that revision or a later one is in, and say what comes next."""
    rater = locked(rater)
    trial = Trial.objects.select_related("tally").get(token=trial_token, rater=rater)
    labels = _checked(answers, list(Question.objects.filter(study=rater.group.study_id)))
    if trial.order is None or revision > trial.revision:
        if trial.order is None:
            excluded = _settle(rater, trial, revision, listening)
        else:
            excluded = _correct(rater, trial, revision)
        common = {"trial": trial, "clip_id": trial.tally.clip_id, "revision": revision}
        Vote.objects.bulk_create(
            [Vote(question=q, label=label, excluded=excluded, **common) for q, label in labels],
            # Only a correction after closing can be here twice, since it leaves the trial as it is.
            ignore_conflicts=excluded == AFTER_CLOSING,
        )
        rater.revision += 1
        rater.save(update_fields=["answered", "revision"])
    return assign(rater)


def _checked(answers: Mapping[str, str], questions: list[Question]) -> list[tuple[Question, str]]:
    names = [question.name for question in questions]
    for name in answers:
        if name not in names:
            raise EarpanelError(f"There is no question “{name}”. There are: {', '.join(names)}.")
    for question in questions:
        label = answers.get(question.name)
        if label is None and question.required:
            raise EarpanelError(f"The question “{question.name}” needs an answer.")
        if label is not None and label not in question.options:
            raise EarpanelError(
                f"“{label}” does not answer “{question.name}”. "
                f"Its options are: {', '.join(question.options)}."
            )
    return [
        (question, answers[question.name]) for question in questions if question.name in answers
    ]


def _settle(rater: Rater, trial: Trial, revision: int, listening: dict[str, Any]) -> str:
    """Turn a hold into an answer, and return why its votes do not count, if they do not."""
    group, now = rater.group, timezone.now()
    closed = group.study.state == Study.State.CLOSED
    if closed or not trial.has_place:
        places.release_expired(group, now)
        trial.refresh_from_db(fields=["has_place"])
    if not (trial.has_place or closed):
        # An excluded rater's answers are kept for an undo, and fill no place meanwhile.
        trial.has_place = bool(rater.excluded) or places.take_place(group, trial.tally, rater.name)
    rater.answered += 1
    Trial.objects.filter(pk=trial.pk).update(
        has_place=trial.has_place,
        hold_until=None,
        order=rater.answered,
        revision=revision,
        answered_at=now,
        **listening,
    )
    if trial.has_place:
        return ""
    return AFTER_CLOSING if closed else SURPLUS


def _correct(rater: Rater, trial: Trial, revision: int) -> str:
    if rater.group.study.state == Study.State.CLOSED:
        return AFTER_CLOSING
    Trial.objects.filter(pk=trial.pk).update(revision=revision)
    return "" if trial.has_place else SURPLUS
