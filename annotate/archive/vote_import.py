"""Adding votes that were gathered elsewhere to a study.

Every row is checked before anything is written. Rows are then written in short transactions, so
that raters never wait, and stay out of the results until the last is in.
"""

from collections import Counter, defaultdict
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import F

from analysis.errors import EarpanelError
from analysis.files.reading import listed, place
from analysis.progress import Progress, unwatched
from analysis.votes.reading import read_votes
from analysis.votes.wording import counted
from annotate.archive.vote_checking import MEASURES, checked_votes, subject_of
from annotate.listening import clip_sets, places
from annotate.listening.models import Import, Rater, Slot, Tally, Trial, Vote
from annotate.listening.table import YES
from annotate.studies.batches import BATCH, delete_in_batches, in_batches
from annotate.studies.building import add_group
from annotate.studies.models import Group, Study

_FILLS_A_PLACE = (Trial.Purpose.RATING, Trial.Purpose.IMPORTED)


def import_votes(
    study: Study, path: Path, *, name: str, progress: Progress = unwatched
) -> list[str]:
    """Import a file of votes, whole or not at all, and return what was assumed or left out."""
    _discard_unfinished(study)
    rows = read_votes(path, name=name)
    notes = list(rows.attrs.get("notes", ()))
    rows = checked_votes(study, rows, notes)
    if not rows.empty:
        batch = Import.objects.create(study=study, name=name)
        _write(batch, rows, _groups(study, rows["group"].unique().tolist()), progress)
        with transaction.atomic():
            Import.objects.filter(pk=batch.pk).update(whole=True)
            study.mark_changed()
        notes.insert(0, f"{name}: took in {counted(len(rows), 'vote')}.")
    # Also when nothing is new: an earlier attempt may have been cut off just before this.
    for group in study.groups.all():
        for tallies in in_batches(list(group.tallies.values_list("pk", flat=True))):
            places.recount(group, Tally.objects.filter(pk__in=tallies))
    return notes


def _discard_unfinished(study: Study) -> None:
    for batch in study.imports.filter(whole=False):
        delete_in_batches(batch.trials.all())
        batch.delete()


def _groups(study: Study, names: list[str]) -> dict[str, Group]:
    groups = {group.name: group for group in study.groups.filter(name__in=names)}
    for name in sorted(set(names) - groups.keys()):
        with transaction.atomic():
            groups[name] = add_group(
                study, name, invite=[], access=Group.Access.NONE, votes_per_clip=0
            )
            places.add_tallies(groups[name], study.clips.all())
            clip_sets.add_tallies(groups[name])
    return groups


def _write(batch: Import, rows: pd.DataFrame, groups: dict[str, Group], progress: Progress) -> None:
    raters, tallies = _raters(rows, groups), _Tallies(batch.study, groups)
    starts = rows["trial"].searchsorted(range(0, rows["trial"].iloc[-1] + BATCH + 1, BATCH))
    for start, end in pairwise(starts):
        trials, votes, slots = [], [], []
        for _, found in groupby(rows.iloc[start:end].to_dict("records"), itemgetter("trial")):
            answers = list(found)
            rater = raters[answers[0]["group"], answers[0]["rater"]]
            trials.append(trial := _trial(batch, rater, answers, tallies))
            votes += [_vote(trial, row) for row in answers]
            if batch.study.compared_by:
                shown = {row["slot"]: row["clip"] for row in answers if row["slot"]}
                slots += [
                    Slot(trial=trial, position=at, clip_id=clip) for at, clip in shown.items()
                ]
        with transaction.atomic():
            Trial.objects.bulk_create(trials)
            Slot.objects.bulk_create(slots)
            Vote.objects.bulk_create(votes)
        progress(int(end), len(rows))
    Rater.objects.bulk_update(raters.values(), ["answered"], batch_size=BATCH)


class _Tallies:
    """Finds the tally that a trial fills a place on. A comparison outside the design has none."""

    def __init__(self, study: Study, groups: dict[str, Group]) -> None:
        self._ids = defaultdict[tuple[int, object], list[int | None]](list)
        self._used = Counter[tuple[int, object]]()
        tallies = Tally.objects.filter(group__in=groups.values()).order_by("pk")
        if study.compared_by:
            members = tallies.exclude(clip_set=None).values_list("pk", "group", "clip_set__clips")
            for (tally, group), found in groupby(members, itemgetter(0, 1)):
                self._ids[group, subject_of(clip for *_, clip in found)].append(tally)
        else:
            for tally, group, clip in tallies.values_list("pk", "group", "clip"):
                self._ids[group, clip].append(tally)

    def next_for(self, rater: Rater, subject: object) -> int | None:
        ids = self._ids.get((rater.group_id, subject), [None])
        if len(ids) == 1:
            return ids[0]
        self._used[rater.pk, subject] += 1
        return ids[self._used[rater.pk, subject] % len(ids)]


def _trial(batch: Import, rater: Rater, answers: list[dict[Any, Any]], tallies: _Tallies) -> Trial:
    first = answers[0]
    rating = first["purpose"] in _FILLS_A_PLACE
    tally = tallies.next_for(rater, first["subject"]) if rating else None
    rater.answered += 1
    return Trial(
        imported=batch,
        rater_id=rater.pk,
        group_id=rater.group_id,
        tally_id=tally,
        purpose=first["purpose"],
        has_place=tally is not None and not all(row["excluded"] for row in answers),
        order=rater.answered,
        hasty=first["hasty"] == YES,
        **{name: first[name] if 0 <= first[name] < 2**31 else None for name in MEASURES},
    )


def _vote(trial: Trial, row: dict[Any, Any]) -> Vote:
    answer = {name: row[name] for name in ("slot", "label", "excluded")}
    return Vote(trial=trial, question_id=row["question"], clip_id=row["clip"] or None, **answer)


def _raters(rows: pd.DataFrame, groups: dict[str, Group]) -> dict[tuple[str, str], Rater]:
    wanted = set(rows[["group", "rater"]].drop_duplicates().itertuples(index=False, name=None))
    present = Rater.objects.filter(group__in=groups.values()).annotate(within=F("group__name"))
    raters: dict[tuple[str, str], Rater] = {
        key: rater for rater in present if (key := (rater.within, rater.name)) in wanted
    }
    if namesakes := [rater.name for rater in raters.values() if rater.link_id]:
        raise EarpanelError(
            f"{place(rows)}: {listed(namesakes)} is also the pseudonym of someone who rated here. "
            "Give the file's raters other names."
        )
    for keys in in_batches(sorted(wanted - raters.keys())):
        made = Rater.objects.bulk_create(Rater(group=groups[g], name=name) for g, name in keys)
        raters.update(zip(keys, made, strict=True))
    return raters
