"""The count of who has a place on which clip, which is what caps a clip's votes.

A group wants `votes_per_clip` places filled on each clip. A place is taken by a hold, and kept by
the answer or given back when the hold expires. Whatever changes a count runs in a transaction that
has locked the group.
"""

import random
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotate.listening.models import Tally, Trial
from annotate.studies.models import Clip, Group


def lock(group_id: int) -> Group:
    """Wait for the group's other raters, and return it and its study as they now are."""
    return Group.objects.select_for_update(of=["self"]).select_related("study").get(pk=group_id)


def add_tallies(group: Group, clips: Iterable[Clip]) -> list[Tally]:
    return Tally.objects.bulk_create(
        Tally(group=group, clip=clip, playable=bool(clip.playable), draw=_draw(group, clip.name))
        for clip in clips
    )


def open_places(clip: Clip, **signal: Any) -> None:
    clip.tallies.update(playable=True)


def take_place(group: Group, tally: Tally, rater_name: str) -> bool:
    """Take a place if one is free. Drawing anew gives the next rater an order of their own."""
    free = Tally.objects.filter(pk=tally.pk, taken__lt=group.votes_per_clip)
    return bool(free.update(taken=F("taken") + 1, draw=_draw(group, tally.draw, rater_name)))


def release_expired(group: Group, now: datetime) -> None:
    expired = Trial.objects.filter(group=group, hold_until__lte=now)
    for tally, places in Counter(expired.values_list("tally", flat=True)).items():
        Tally.objects.filter(pk=tally).update(taken=F("taken") - places)
    expired.update(hold_until=None, has_place=False)


@transaction.atomic
def recount(group: Group, tallies: QuerySet[Tally]) -> None:
    """Set counts from the trials themselves, after a change that was not one rater's answer."""
    lock(group.pk)
    raters = (
        Trial.objects.filter(tally=OuterRef("pk"), has_place=True, rater__excluded="")
        .values("tally")
        .annotate(count=Count("rater", distinct=True))
    )
    tallies.update(taken=Coalesce(Subquery(raters.values("count")), 0))


def _draw(group: Group, *cause: object) -> float:
    return random.Random(repr((group.study.seed, group.name, cause))).random()
