"""A rater's path through a study: which step comes next, and how it ends."""

from typing import Any, Protocol

from django.utils import timezone

from annotate.listening import checks, steps
from annotate.listening.assignment import Dealer
from annotate.listening.exclusion import exclude
from annotate.listening.models import Rater
from annotate.listening.standing import OpenTrial, Standing, State
from annotate.listening.turns import turn
from annotate.studies.models import Study

Step, Outcome = Rater.Step, Rater.Outcome


class Deals(Protocol):
    """Where trials come from: the study's places, or a preview that takes none."""

    def has_work(self) -> bool: ...
    def training(self) -> list[OpenTrial] | None: ...
    def rating(self) -> list[OpenTrial] | None: ...
    def give_back(self) -> None: ...


def resume(known: Rater) -> Standing:
    with turn(known) as rater:
        return onward(rater, Dealer(rater))


def take_step(known: Rater, name: str, body: dict[str, Any]) -> Standing:
    with turn(known) as rater:
        if reason := steps.take(rater, name, body):
            exclude(rater, reason)
        return onward(rater, Dealer(rater))


def choose_to_stop(known: Rater, *, stopped: bool) -> Standing:
    """A recruited rater is paid for finishing, so may stop early only when no clip is free."""
    with turn(known) as rater:
        if rater.group.recruited and (standing := onward(rater, Dealer(rater))).state != "waiting":
            return standing
        rater.stopped, rater.active_at = stopped, timezone.now()
        return onward(rater, Dealer(rater))


def onward(rater: Rater, dealer: Deals) -> Standing:
    """Move a rater whose turn it is as far as they can go, and give them what comes next."""
    state = rater.group.study.state
    if rater.outcome == Outcome.WITHDREW or _has_been_sent_back(rater):
        return Standing(rater, "done")
    if rater.excluded:
        if rater.outcome == Outcome.COMPLETED:
            return Standing(rater, "done")
        return _end(rater, "screened_out", Outcome.SCREENED_OUT)
    if state in (Study.State.DRAFT, Study.State.CLOSED):
        cut_short = rater.outcome == Outcome.UNFINISHED and rater.rated
        return _end(rater, "closed", Outcome.CUT_SHORT if cut_short else rater.outcome)
    if state == Study.State.PAUSED and not rater.stopped:
        return Standing(rater, "waiting" if rater.outcome == Outcome.UNFINISHED else "done")
    # Nobody should fill in a questionnaire only to learn that the study is full.
    if rater.step == Step.CONSENT and not dealer.has_work():
        return _end(rater, "done", Outcome.NO_CLIPS_LEFT)
    if not rater.stopped and (standing := _at_work(rater, dealer)):
        rater.outcome = Outcome.UNFINISHED
        return standing
    return _after_the_last_trial(rater, dealer)


def _has_been_sent_back(rater: Rater) -> bool:
    """Once a recruited rater has their code, more work would go unpaid."""
    return rater.group.recruited and rater.step == Step.END


def _at_work(rater: Rater, dealer: Deals) -> Standing | None:
    steps.skip_unused(rater)
    if rater.step in steps.PREPARING:
        return Standing(rater, "rating", step=rater.step)
    trials = dealer.training() if rater.step == Step.TRAINING else []
    if trials == []:
        if rater.step == Step.CLOSING_QUESTIONNAIRE and rater.group.recruited:
            return None
        if (trials := dealer.rating()) == []:
            return None
        rater.step = Step.RATING
    return Standing(rater, "rating", trials) if trials else Standing(rater, "waiting")


def _after_the_last_trial(rater: Rater, dealer: Deals) -> Standing:
    if rater.stopped:
        dealer.give_back()
    if rater.pk and (reason := checks.broken_rule(rater)):
        exclude(rater, reason)
        return _end(rater, "screened_out", Outcome.SCREENED_OUT)
    if not rater.rated:
        heard_nothing = rater.unheard_clips > 0
        return _end(
            rater, "done", Outcome.HEARD_NOTHING if heard_nothing else Outcome.NO_CLIPS_LEFT
        )
    if rater.closing_questionnaire is None and rater.group.study.items_of("closing_questionnaire"):
        rater.step = Step.CLOSING_QUESTIONNAIRE
        return Standing(rater, "rating", step=rater.step)
    rater.step = Step.END
    return _end(rater, "done", Outcome.COMPLETED)


def _end(rater: Rater, state: State, outcome: str) -> Standing:
    rater.outcome = outcome
    return Standing(rater, state)
