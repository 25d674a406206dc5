"""Which clips a rater hears next: the least-voted first, each rater in an order of their own.

A rater holds a place on the clip that they are hearing and, while places are plentiful, a shorter
one on the next clip, so that the page can load it ahead.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from django.db import transaction
from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.listening import places
from annotate.listening.models import Rater, Slot, Tally, Trial
from annotate.studies.models import Group, Study

TIME_TO_ANSWER = timedelta(minutes=10)
TIME_TO_REACH_THE_NEXT = timedelta(minutes=1)
PLAYS_ALLOWED_FOR = 3


@dataclass(frozen=True)
class OpenTrial:
    trial: Trial
    slots: list[Slot]

    @property
    def length(self) -> timedelta:
        return timedelta(seconds=sum(slot.clip.duration or 0 for slot in self.slots))


@dataclass(frozen=True)
class Standing:
    """Where a rater is in the study, and the trials that they hold, in order."""

    rater: Rater
    state: Literal["rating", "waiting", "done", "closed", "screened_out"]
    trials: list[OpenTrial] = field(default_factory=list)


def locked(rater: Rater) -> Rater:
    """The rater as they now are, once nobody else in their group can be changing anything."""
    group = places.lock(rater.group_id)
    rater = Rater.objects.get(pk=rater.pk)
    rater.group = group
    return rater


@transaction.atomic
def resume(rater: Rater) -> Standing:
    return assign(locked(rater))


def assign(rater: Rater) -> Standing:
    """Renew and top up the holds of a `locked` rater."""
    group, now = rater.group, timezone.now()
    if group.study.state in (Study.State.DRAFT, Study.State.CLOSED):
        return Standing(rater, "closed")
    if rater.excluded:
        return Standing(rater, "screened_out")
    if group.study.state == Study.State.PAUSED:
        return Standing(rater, "waiting")
    clips_left = group.clips_per_rater - rater.answered if group.clips_per_rater else 2
    if clips_left <= 0:
        return Standing(rater, "done")

    rivals = _count_rivals(rater, now)
    unanswered = _unanswered(rater)
    held = [each for each in unanswered if each.trial.has_place]
    lapsed = [each for each in unanswered if not each.trial.has_place]
    current = held[0] if held else _next_trial(rater, lapsed, places_to_leave=0)
    if current is None:
        return Standing(rater, "waiting" if _places_may_open(rater) else "done")
    _hold(current, now + TIME_TO_ANSWER + PLAYS_ALLOWED_FOR * current.length)

    ahead = held[1] if len(held) > 1 else None
    if ahead is None and clips_left > 1:
        ahead = _next_trial(rater, lapsed, places_to_leave=rivals)
        if ahead is not None:
            _hold(ahead, now + TIME_TO_REACH_THE_NEXT + current.length)
    return Standing(rater, "rating", [current, ahead] if ahead else [current])


def _count_rivals(rater: Rater, now: datetime) -> int:
    """How many others in the group are at work. Holds that have run out are given back."""
    holds = Trial.objects.filter(group=rater.group_id, hold_until__isnull=False).aggregate(
        first_to_expire=Min("hold_until"),
        rivals=Count("rater", distinct=True, filter=Q(hold_until__gt=now) & ~Q(rater=rater.pk)),
    )
    if holds["first_to_expire"] and holds["first_to_expire"] <= now:
        places.release_expired(rater.group, now)
    return holds["rivals"]


def _unanswered(rater: Rater) -> list[OpenTrial]:
    """The longest hold comes first: it is on the trial that the rater was last told to hear."""
    slots = Slot.objects.filter(trial__rater=rater, trial__order=None)
    trials: dict[int, OpenTrial] = {}
    in_order = ("-trial__hold_until", "trial", "position")
    for slot in slots.select_related("trial", "clip").order_by(*in_order):
        trials.setdefault(slot.trial_id, OpenTrial(slot.trial, [])).slots.append(slot)
    return list(trials.values())


def _next_trial(rater: Rater, lapsed: list[OpenTrial], *, places_to_leave: int) -> OpenTrial | None:
    """Take a place: again on a trial whose hold ran out, or else on the least-voted clip."""
    group = rater.group
    if places_to_leave and _free_places(group, places_to_leave + 1) <= places_to_leave:
        return None
    while lapsed:
        earlier = lapsed.pop(0)
        if places.take_place(group, earlier.trial.tally, rater.name):
            return earlier
    already_had = Exists(Trial.objects.filter(tally=OuterRef("pk"), rater=rater))
    tally = _unfilled(group).filter(~already_had).select_related("clip").first()
    if tally is None:
        return None
    places.take_place(group, tally, rater.name)
    trial = Trial(rater=rater, group=group, tally=tally)
    return OpenTrial(trial, [Slot(trial=trial, clip=tally.clip)])


def _hold(open_trial: OpenTrial, until: datetime) -> None:
    trial = open_trial.trial
    trial.has_place, trial.hold_until = True, until
    if trial.pk:
        trial.save(update_fields=["has_place", "hold_until"])
    else:
        trial.save()
        Slot.objects.bulk_create(open_trial.slots)


def _unfilled(group: Group) -> QuerySet[Tally]:
    # `in` makes SQLite compare the column, where it would not use the index for a bare boolean.
    tallies = Tally.objects.filter(group=group, playable__in=[True], taken__lt=group.votes_per_clip)
    return tallies.order_by("taken", "draw")


def _free_places(group: Group, clips: int) -> int:
    """The places free on that many of the emptiest clips, which bounds the cost of asking."""
    emptiest = _unfilled(group).values("taken")[:clips]
    return emptiest.aggregate(free=Sum(group.votes_per_clip - F("taken"), default=0))["free"]


def _places_may_open(rater: Rater) -> bool:
    """Whether somebody merely holds a clip that this rater could take, or clips are on the way."""
    answered = Trial.objects.filter(tally=OuterRef("tally"), rater=rater, order__isnull=False)
    holds = Trial.objects.filter(group=rater.group_id, hold_until__isnull=False)
    arriving = Job.objects.filter(state__in=Job.UNFINISHED, clip__study=rater.group.study_id)
    return holds.filter(~Exists(answered)).exists() or arriving.exists()
