"""The count of who has a place on which clip, which is what caps a clip's votes.

A group wants `votes_per_clip` places filled on each clip. A place is taken by a hold, and kept by
the answer or given back when the hold expires. Whatever changes a count runs in a transaction that
has locked the group.
"""

import random
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotate.listening import sql
from annotate.listening.models import Rater, Tally, Trial
from annotate.studies.models import Clip, Group, Study


def lock(group_id: int) -> Group:
    """Wait for the group's other raters, and return it and its study as they now are."""
    return Group.objects.select_for_update(of=["self"]).select_related("study").get(pk=group_id)


def lock_all(study: Study) -> list[Group]:
    return list(study.groups.select_for_update())


def add_tallies(group: Group, clips: Iterable[Clip]) -> None:
    """They are not offered to raters until the study is arranged."""
    new = [Tally(group=group, clip=clip, draw=draw(group, clip.name)) for clip in clips]
    Tally.objects.bulk_create(new, ignore_conflicts=True)


def take_place(rater: Rater, tally_id: int, cause: object = None) -> bool:
    """Take a place if one is free. Drawing anew gives the next rater an order of their own."""
    return bool(
        sql.rows(
            "UPDATE listening_tally SET taken = taken + 1, last_rater = %s, draw = %s"
            " WHERE id = %s AND taken < %s RETURNING id",
            rater.pk,
            draw(rater.group, rater.name, rater.answered, cause),
            tally_id,
            rater.group.votes_per_clip,
        )
    )


def give_back(holds: QuerySet[Trial]) -> None:
    holds = holds.filter(hold_until__isnull=False)
    taken = Counter(holds.filter(has_place=True).values_list("tally", flat=True))
    for tally, places in taken.items():
        Tally.objects.filter(pk=tally).update(taken=F("taken") - places)
    holds.update(hold_until=None, has_place=False)


def release_expired(group: Group, now: datetime) -> None:
    give_back(Trial.objects.filter(group=group, hold_until__lte=now))


@transaction.atomic
def recount(group: Group, tallies: QuerySet[Tally]) -> None:
    """Set counts from the trials themselves, after a change that was not one rater's answer."""
    lock(group.pk)
    raters = (
        Trial.objects.filter(tally=OuterRef("pk"), has_place=True, rater__excluded="")
        .exclude(imported__whole=False)
        .values("tally")
        .annotate(count=Count("rater", distinct=True))
    )
    tallies.update(taken=Coalesce(Subquery(raters.values("count")), 0), settled=False)


def chance(group: Group, *cause: object) -> random.Random:
    """Random numbers that the study's seed and their cause decide."""
    return random.Random(repr((group.study.seed, group.name, cause)))


def draw(group: Group, *cause: object) -> float:
    return chance(group, *cause).random()
