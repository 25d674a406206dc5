"""Turning a study's definition and clips into what raters are offered.

Run it after clips, a clip table or the definition have changed. It may be run any number of times.
"""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.listening import clip_sets, places
from annotate.listening.models import Tally
from annotate.studies.batches import in_batches
from annotate.studies.models import Clip, Study
from annotate.studies.roles import cast


def arrange(study: Study) -> list[str]:
    """Returns, in plain words, what the definition names and the clips do not supply."""
    study = Study.objects.get(pk=study.pk)
    problems = cast(study)
    problems += clip_sets.draw_up(study)
    for group in study.groups.all():
        counted = Exists(Tally.objects.filter(group=group, clip=OuterRef("pk")))
        for clips in in_batches(list(study.clips.filter(~counted).only("name", "study"))):
            places.add_tallies(group, clips)
        clip_sets.add_tallies(group)
    _offer(study, Tally.objects.filter(group__study=study))
    return problems


def open_places(clip: Clip, **signal: Any) -> None:
    """Offer whatever was waiting for this clip to become playable."""
    study = clip.study
    places.lock_all(study)
    waiting = [clip.pk, *clip.referring.values_list("pk", flat=True)]
    subject = "clip_set__clips__in" if study.compared_by else "clip__in"
    _offer(study, Tally.objects.filter(**{subject: waiting}))


def _offer(study: Study, tallies: QuerySet[Tally]) -> None:
    unready = Q(playable="") | Q(reference__playable="")
    rated = Q(role__in=(Clip.Role.RATED, Clip.Role.ANCHOR))
    held_back = Clip.objects.filter(unready | ~rated)
    if study.compared_by:
        wanted = Q(clip_set__isnull=False) & ~Exists(held_back.filter(sets=OuterRef("clip_set")))
    else:
        wanted = Q(clip__isnull=False) & ~Exists(held_back.filter(pk=OuterRef("clip")))
    _set_offered(study, tallies.filter(wanted, offered=False), True)
    _set_offered(study, tallies.filter(~wanted, offered=True), False)


def _set_offered(study: Study, tallies: QuerySet[Tally], offered: bool) -> None:
    for batch in in_batches(list(tallies.values_list("pk", flat=True))):
        with transaction.atomic():
            places.lock_all(study)
            Tally.objects.filter(pk__in=batch).update(offered=offered)
