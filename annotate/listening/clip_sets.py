"""The sets of clips that a comparison study shows together.

Until a rater has had one, the design is drawn up afresh. From then on it is only added to.
"""

from collections import Counter, defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from analysis.errors import listed
from analysis.trials import design, kinds
from annotate.listening import places
from annotate.listening.models import Tally, Trial
from annotate.studies.batches import in_batches
from annotate.studies.models import Clip, ClipSet, Group, Study
from annotate.studies.questions import MAX_CLIPS_IN_A_TRIAL

Members = tuple[str, ...]
_Membership = ClipSet.clips.through


def draw_up(study: Study) -> list[str]:
    """Returns what keeps clips out of the design."""
    if not study.compared_by:
        _drop(study, list(study.clip_sets.values_list("pk", flat=True)))
        return []
    rated = study.clips.filter(role__in=(Clip.Role.RATED, Clip.Role.ANCHOR))
    clips = {clip.name: clip for clip in rated.only("name", "item", "reference", "study")}
    present = _present(study)
    begun = set(
        Trial.objects.filter(tally__clip_set__study=study).values_list("tally__clip_set", flat=True)
    )
    if study.compared_by == kinds.MUSHRA:
        sets = _by_item(clips, {present[each] for each in begun})
    else:
        sets = _designed(study, clips, set(present.values()) if begun else set())
    wanted = Counter(dict.fromkeys(sets, study.comparison["times"]))
    spare = []
    for set_id in sorted(present, key=lambda each: each not in begun):
        wanted[present[set_id]] -= 1
        if wanted[present[set_id]] < 0:
            spare.append(set_id)
    _drop(study, spare)
    _add(study, [[clips[name] for name in members] for members in wanted.elements()])
    if alone := sorted(clips.keys() - {name for members in sets for name in members}):
        return [f"These clips are in no comparison, so nobody hears them: {listed(alone)}."]
    return []


def add_tallies(group: Group) -> None:
    counted = Exists(Tally.objects.filter(group=group, clip_set=OuterRef("pk")))
    sets = group.study.clip_sets.order_by("pk").annotate(counted=counted)
    new = [
        Tally(group=group, clip_set_id=set_id, draw=places.draw(group, "set", number))
        for number, (set_id, has_tally) in enumerate(sets.values_list("pk", "counted"))
        if not has_tally
    ]
    for batch in in_batches(new):
        Tally.objects.bulk_create(batch, ignore_conflicts=True)


def drop_sets_of(instance: Clip, **signal: Any) -> None:
    """A comparison that has lost a clip must not be offered."""
    instance.sets.all().delete()


def _present(study: Study) -> dict[int, Members]:
    members = defaultdict(list)
    rows = _Membership.objects.filter(clipset__study=study).values_list("clipset", "clip__name")
    for set_id, name in rows:
        members[set_id].append(name)
    return {set_id: tuple(sorted(names)) for set_id, names in members.items()}


def _designed(study: Study, clips: dict[str, Clip], kept: set[Members]) -> list[Members]:
    kept = {members for members in kept if all(name in clips for name in members)}
    new = design.make_sets(
        clips,
        size=study.comparison["size"] if study.compared_by == kinds.BEST_WORST else 2,
        seed=study.seed,
        appearances=study.comparison["appearances"],
        items={name: clip.item for name, clip in clips.items()},
        existing=sorted(kept),
    )
    return sorted(kept) + new


def _by_item(clips: dict[str, Clip], begun: set[Members]) -> list[Members]:
    """All versions of an item make one trial, which stays as it is once somebody has had it."""
    items = defaultdict(list)
    for name, clip in sorted(clips.items()):
        if clip.reference_id:
            items[clip.item].append(name)
    sets = {item: tuple(names) for item, names in items.items()}
    for members in begun:
        if all(name in clips for name in members):
            sets[clips[members[0]].item] = members
    return [members for members in sets.values() if 2 <= len(members) <= MAX_CLIPS_IN_A_TRIAL]


def _drop(study: Study, set_ids: list[int]) -> None:
    for batch in in_batches(set_ids):
        with transaction.atomic():
            places.lock_all(study)
            begun = Exists(Trial.objects.filter(tally__clip_set=OuterRef("pk")))
            ClipSet.objects.filter(~begun, pk__in=batch).delete()


def _add(study: Study, sets: list[list[Clip]]) -> None:
    for batch in in_batches(sets):
        with transaction.atomic():
            made = ClipSet.objects.bulk_create(ClipSet(study=study) for _ in batch)
            _Membership.objects.bulk_create(
                _Membership(clipset_id=clip_set.pk, clip_id=clip.pk)
                for clip_set, members in zip(made, batch, strict=True)
                for clip in members
            )
