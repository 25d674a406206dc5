"""Which clips a rater hears next: the least-voted first, each rater in an order of their own.

A rater holds a place on the clip that they are hearing and, while places are plentiful, a shorter
one on the next clip, so that the page can load it ahead.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotate.jobs.models import Job
from annotate.listening import checks, lineups, places, sql
from annotate.listening.models import Rater, Slot, Trial
from annotate.listening.standing import OpenTrial, unanswered
from annotate.studies.models import Group

TIME_TO_ANSWER = timedelta(minutes=10)
TIME_TO_REACH_THE_NEXT = timedelta(minutes=1)
PLAYS_ALLOWED_FOR = 3
# Of the least-voted clips, how many are searched for one that links the rater to new people.
CANDIDATES = 8

_UNFILLED = "t.group_id = %s AND t.offered = TRUE AND t.settled = FALSE AND t.taken < %s"


class Candidate(NamedTuple):
    tally_id: int
    clip_id: int | None
    set_id: int | None
    taken: int
    draw: float
    circle: int | None


class Dealer:
    """Hands out the trials of a rater whose turn it is. None: there may be some later."""

    def __init__(self, rater: Rater, open_trials: list[OpenTrial] | None = None) -> None:
        self.rater, self.group, self.now = rater, rater.group, timezone.now()
        self._open = open_trials

    def has_work(self) -> bool:
        return bool(_least_voted(self.rater, voted=0)) or self._places_may_open()

    def training(self) -> list[OpenTrial] | None:
        study = self.group.study
        examples = lineups.usable(study, study.training)
        if len(examples) < len(study.training) and _clips_are_arriving(self.group):
            return None

        def following(held: list[OpenTrial], lapsed: list[OpenTrial], _: int) -> OpenTrial | None:
            if lapsed:
                return lapsed.pop(0)
            for example in examples[self.rater.trained + len(held) :]:
                return lineups.for_example(self.rater, example, Trial.Purpose.TRAINING)
            return None

        return self._deal(following)

    def rating(self) -> list[OpenTrial] | None:
        trials = self._deal(self._next_to_rate)
        return None if not trials and self._wants_more([]) and self._places_may_open() else trials

    def give_back(self) -> None:
        places.give_back(Trial.objects.filter(rater=self.rater, order=None))

    def _deal(
        self, following: Callable[[list[OpenTrial], list[OpenTrial], int], OpenTrial | None]
    ) -> list[OpenTrial]:
        """Renew and top up the rater's holds."""
        rivals, released = _count_rivals(self.rater, self.now)
        trials = unanswered(self.rater) if released or self._open is None else self._open
        held = [each for each in trials if each.trial.hold_until]
        lapsed = [each for each in trials if not each.trial.hold_until]
        if (current := held[0] if held else following([], lapsed, 0)) is None:
            return []
        length = timedelta(seconds=current.seconds)
        self._hold(current, TIME_TO_ANSWER + PLAYS_ALLOWED_FOR * length)
        if len(held) > 1:
            return held[:2]
        if (ahead := following([current], lapsed, rivals)) is None:
            return [current]
        self._hold(ahead, TIME_TO_REACH_THE_NEXT + length)
        return [current, ahead]

    def _next_to_rate(
        self, held: list[OpenTrial], lapsed: list[OpenTrial], places_to_leave: int
    ) -> OpenTrial | None:
        """A check if one is due; else a place, on a trial whose hold ran out or on a new one."""
        for each in lapsed:
            if each.trial.tally_id is None:
                lapsed.remove(each)
                return each
        if check := checks.due(self.rater, held):
            return check
        if not self._wants_more(held):
            return None
        if places_to_leave and _free_places(self.group, places_to_leave + 1) <= places_to_leave:
            return None
        return self._retaken(lapsed) or self._on_least_voted(self._ratings(held))

    def _ratings(self, held: list[OpenTrial]) -> int:
        return self.rater.rated + sum(each.trial.tally_id is not None for each in held)

    def _wants_more(self, held: list[OpenTrial]) -> bool:
        most = self.group.clips_per_rater
        return most is None or self._ratings(held) < most

    def _retaken(self, lapsed: list[OpenTrial]) -> OpenTrial | None:
        if not lapsed:
            return None
        by_tally = {each.trial.tally_id or 0: each for each in lapsed}
        free = self.group.tallies.filter(
            pk__in=by_tally, offered=True, settled=False, taken__lt=self.group.votes_per_clip
        )
        if (tally := free.order_by("taken", "draw").first()) is None:
            return None
        places.take_place(self.rater, tally.pk, tally.draw)
        lapsed.remove(by_tally[tally.pk])
        return by_tally[tally.pk]

    def _on_least_voted(self, ratings: int) -> OpenTrial | None:
        rater = self.rater
        shared = _least_voted(rater, voted=1) if ratings < self.group.shared_clips else []
        if not (candidates := shared or _least_voted(rater, voted=0)):
            return None
        emptiest = [each for each in candidates if each.taken == candidates[0].taken]
        strangers = [each for each in emptiest if each.taken and each.circle != rater.circle]
        chosen = (strangers or emptiest)[0]
        places.take_place(rater, chosen.tally_id, chosen.draw)
        if strangers and chosen.circle and rater.circle:
            rater.circle, merged = sorted((chosen.circle, rater.circle))
            Rater.objects.filter(circle=merged).update(circle=rater.circle)
        return lineups.for_tally(rater, chosen.tally_id, chosen.clip_id, chosen.set_id, chosen.draw)

    def _hold(self, open_trial: OpenTrial, duration: timedelta) -> None:
        trial = open_trial.trial
        hold = {"has_place": trial.tally_id is not None, "hold_until": self.now + duration}
        if trial.pk:
            sql.change(trial, **hold)
            return
        vars(trial).update(hold, given_at=self.now)
        sql.insert([trial])
        sql.insert(
            [
                Slot(trial_id=trial.pk, position=s.position, clip_id=s.clip_id, token=s.token)
                for s in open_trial.slots
            ]
        )

    def _places_may_open(self) -> bool:
        """Whether somebody merely holds a clip that the rater could take, or clips are coming."""
        had = Trial.objects.filter(tally=OuterRef("tally"), rater=self.rater, order__isnull=False)
        holds = Trial.objects.filter(
            group=self.group, hold_until__isnull=False, tally__offered=True, tally__settled=False
        )
        return holds.filter(~Exists(had)).exists() or _clips_are_arriving(self.group)


def _count_rivals(rater: Rater, now: datetime) -> tuple[int, bool]:
    """How many others in the group are at work, and whether holds that ran out were given back."""
    ((rivals, expired),) = sql.rows(
        "SELECT COUNT(DISTINCT CASE WHEN hold_until > %s AND rater_id <> %s THEN rater_id END),"
        " COUNT(CASE WHEN hold_until <= %s THEN 1 END)"
        " FROM listening_trial WHERE group_id = %s AND hold_until IS NOT NULL",
        *(now, rater.pk, now, rater.group_id),
    )
    if expired:
        places.release_expired(rater.group, now)
    return rivals, bool(expired)


def _least_voted(rater: Rater, *, voted: int) -> list[Candidate]:
    """Among the clips that the rater has not had, and that have at least `voted` places taken."""
    found = sql.rows(
        "SELECT t.id, t.clip_id, t.clip_set_id, t.taken, t.draw,"
        " (SELECT circle FROM listening_rater WHERE id = t.last_rater)"
        f" FROM listening_tally t WHERE {_UNFILLED} AND t.taken >= %s"
        " AND (SELECT 1 FROM listening_trial WHERE tally_id = t.id AND rater_id = %s LIMIT 1)"
        f" IS NULL ORDER BY t.taken, t.draw LIMIT {CANDIDATES}",
        *(rater.group_id, rater.group.votes_per_clip, voted, rater.pk),
    )
    return [Candidate(*row) for row in found]


def _free_places(group: Group, clips: int) -> int:
    """The places free on that many of the emptiest clips, which bounds the cost of asking."""
    ((free,),) = sql.rows(
        "SELECT COALESCE(SUM(%s - taken), 0) FROM (SELECT t.taken FROM listening_tally t"
        f" WHERE {_UNFILLED} ORDER BY t.taken LIMIT %s) AS emptiest",
        *(group.votes_per_clip, group.pk, group.votes_per_clip, clips),
    )
    return int(free)


def _clips_are_arriving(group: Group) -> bool:
    return Job.objects.filter(state__in=Job.UNFINISHED, clip__study=group.study_id).exists()
