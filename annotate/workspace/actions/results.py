"""What a researcher does with results, from a page or the API: each is done, and logged."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import EarpanelError
from annotate.listening import exclusion
from annotate.listening.models import Rater
from annotate.results import advisor, inspecting, records, training
from annotate.results.models import Advisor, Run
from annotate.studies.models import Clip, Question, Study
from annotate.teams.members import log


@transaction.atomic
def exclude_rater(user: User, rater: Rater, reason: str) -> None:
    exclusion.exclude(rater, reason)
    log(rater.group.study, user, f"excluded {rater.name}: {rater.excluded}")


@transaction.atomic
def include_rater(user: User, rater: Rater) -> None:
    exclusion.include(rater)
    log(rater.group.study, user, f"undid the exclusion of {rater.name}")


def start_run(user: User, question: Question, experiment: str, **settings: Any) -> Run:
    """`settings` are `groups`, `recipe` and `view`, as `training.start` takes them."""
    return _started(user, training.start(question, experiment, **settings), "")


def retrain(user: User, run: Run) -> Run:
    return _started(user, training.retrain(run), f", as run {run.pk} but on the latest votes")


def repeat_run(user: User, run: Run) -> Run:
    return _started(user, training.repeat(run), f", a repeat of run {run.pk}")


def _started(user: User, run: Run, how: str) -> Run:
    question = run.question
    log(question.study, user, f"started run {run.pk} ({run.experiment}, {question.name}){how}")
    return run


def delete_run(user: User, run: Run) -> None:
    if Advisor.objects.filter(run=run).exists():
        raise EarpanelError("The advisor uses this run's model. Give it another one first.")
    study, number = run.question.study, run.pk
    records.delete(run)
    log(study, user, f"deleted run {number}")


def retrack(user: User, clip: Clip, pitch: dict[str, Any]) -> None:
    inspecting.retrack(clip, pitch)
    settings = ", ".join(f"{key} {value}" for key, value in pitch.items()) or "the study's settings"
    log(clip.study, user, f"tracked the pitch of {clip.name} again, with {settings}")


def set_advisor(user: User, study: Study, *, run: Run | None, open: bool) -> Advisor:
    chosen = advisor.configure(study, run=run, open=open)
    model = f"the model of run {run.pk}" if run else "no model"
    log(study, user, f"{'opened' if open else 'closed'} the advisor, with {model}")
    return chosen
