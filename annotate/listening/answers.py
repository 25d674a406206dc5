"""Storing a rater's answer. It is always stored, and never twice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from analysis.errors import EarpanelError
from annotate.listening import checks, lineups, places, sql, stopping
from annotate.listening.assignment import Dealer
from annotate.listening.exclusion import exclude
from annotate.listening.models import Rater, Trial, Vote
from annotate.listening.path import onward
from annotate.listening.standing import OpenTrial, Standing, trial_of, unanswered
from annotate.listening.turns import turn
from annotate.studies.models import Study
from annotate.studies.questions import KINDS

SURPLUS = "surplus: it came after its place was refilled"
AFTER_CLOSING = "it came after the study closed"

_COUNTS = {"rating": "rated", "training": "trained", "gold": "golds", "repeat": "repeats"}
_MISTAKES = {"gold": "gold_mistakes", "repeat": "changed_repeats"}


@dataclass(frozen=True)
class Answer:
    """With a `fault`, the rater could not hear the trial, and there are no answers."""

    answers: Mapping[str, Any] = field(default_factory=dict)
    revision: int = 0
    fault: str = ""
    edition: str = ""
    seconds: float | None = None
    heard_seconds: float | None = None
    plays: int | None = None


def record_answer(known: Rater, trial_token: str, **given: Any) -> Standing:
    """Store an answer, unless that revision or a later one is in, and say what comes next.

    The keywords are the fields of `Answer`.
    """
    answer = Answer(**given)
    with turn(known) as rater:
        trials = unanswered(rater)
        others = [each for each in trials if each.trial.token != trial_token]
        found = next((each for each in trials if each.trial.token == trial_token), None)
        found = found or trial_of(rater, trial_token)
        labels = labels_of(rater.group.study, found, answer)
        was_held = found.trial.hold_until is not None
        if found.trial.order is None:
            # Rules are judged one trial late: a slip can still be corrected, and the moment at
            # which the study ends does not point out a gold clip.
            reason = "" if rater.excluded else checks.broken_rule(rater)
            _store(rater, found, labels, answer, _settle(rater, found, answer))
            if reason:
                exclude(rater, reason)
        elif answer.revision > found.trial.revision:
            _store(rater, found, labels, answer, _correct(rater, found.trial, answer))
        return onward(rater, Dealer(rater, others if was_held else None))


def labels_of(study: Study, shown: OpenTrial, answer: Answer) -> dict[str, list[str]]:
    """The labels to store, by question. Raises if an answer is missing or cannot be one."""
    if answer.fault:
        return {}
    names = [question.name for question in study.asked]
    for name in answer.answers:
        if name not in names:
            raise EarpanelError(f"There is no question “{name}”. There are: {', '.join(names)}.")
    # A page from before an edit cannot answer a question that was added since.
    outdated = answer.edition not in ("", study.edition) and bool(answer.answers)
    labels = {}
    for question in study.asked:
        if (given := answer.answers.get(question.name)) not in (None, ""):
            labels[question.name] = KINDS[question.kind].labels(question, given, len(shown.clips))
        elif question.required and not outdated:
            raise EarpanelError(f"The question “{question.name}” needs an answer.")
    return labels


def count_answer(rater: Rater, purpose: str, *, heard: bool) -> None:
    rater.answered += 1
    rater.unheard_clips += not heard
    if heard or purpose != Trial.Purpose.RATING:
        vars(rater)[_COUNTS[purpose]] += 1


def _settle(rater: Rater, shown: OpenTrial, answer: Answer) -> str:
    """Turn a hold into an answer, and return why its votes do not count, if they do not."""
    trial, now = shown.trial, timezone.now()
    excluded = "" if answer.fault else _claim_place(rater, trial)
    if answer.fault:
        places.give_back(Trial.objects.filter(pk=trial.pk))
    seconds, hasty = checks.time_answer(rater, shown, now, answer.seconds)
    hasty = hasty and not answer.fault
    count_answer(rater, trial.purpose, heard=not answer.fault)
    rater.hasty_answers += hasty and trial.purpose != Trial.Purpose.TRAINING
    rater.active_at = now
    sql.change(
        trial,
        has_place=trial.has_place and not answer.fault,
        hold_until=None,
        order=rater.answered,
        revision=answer.revision,
        answered_at=now,
        seconds=seconds,
        heard_seconds=answer.heard_seconds,
        plays=answer.plays,
        hasty=hasty,
        fault=answer.fault,
    )
    return excluded


def _claim_place(rater: Rater, trial: Trial) -> str:
    closed = rater.group.study.state == Study.State.CLOSED
    now = timezone.now()
    if closed and not (trial.hold_until and trial.hold_until > now):
        places.give_back(Trial.objects.filter(pk=trial.pk))
        trial.has_place = False
        return AFTER_CLOSING
    if trial.has_place or trial.tally_id is None:
        return ""
    places.release_expired(rater.group, now)
    # An excluded rater's answers are kept for an undo, and fill no place meanwhile.
    trial.has_place = bool(rater.excluded) or places.take_place(rater, trial.tally_id)
    return "" if trial.has_place else SURPLUS


def _correct(rater: Rater, trial: Trial, answer: Answer) -> str:
    if answer.fault or trial.fault:
        raise EarpanelError("A trial is either answered or passed on, and cannot become the other.")
    if rater.group.study.state == Study.State.CLOSED:
        return AFTER_CLOSING
    sql.change(trial, revision=answer.revision)
    return "" if trial.has_place or trial.tally_id is None else SURPLUS


def _store(
    rater: Rater, shown: OpenTrial, labels: dict[str, list[str]], answer: Answer, excluded: str
) -> None:
    trial, study = shown.trial, rater.group.study
    votes = []
    for question in study.asked:
        on_clips = KINDS[question.kind].compares or len(shown.clips) == 1
        slots = [(c.position, c.clip_id) for c in shown.clips] if on_clips else [(0, None)]
        votes += [
            Vote(
                trial_id=trial.pk,
                question_id=question.pk,
                slot=position,
                clip_id=clip_id,
                revision=answer.revision,
                label=label,
                excluded=excluded,
            )
            for (position, clip_id), label in zip(
                slots, labels.get(question.name, []), strict=False
            )
        ]
    sql.insert(votes)
    rater.revision += 1
    if trial.expected and excluded != AFTER_CLOSING:
        correct = lineups.matches(study, trial, labels)
        if mistakes := _MISTAKES.get(trial.purpose):
            vars(rater)[mistakes] += (correct is False) - (trial.correct is False)
        sql.change(trial, correct=correct)
    if trial.has_place and trial.tally_id:
        stopping.reconsider(rater.group, trial.tally_id)
