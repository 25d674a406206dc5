"""Adding votes that were gathered elsewhere to a study.

Every row is checked before anything is written. Rows are then written in short transactions, so
that raters never wait, and stay out of the results until the last is in.
"""

from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import F

from analysis.errors import EarpanelError, listed
from analysis.files.reading import place
from analysis.progress import Progress, unwatched
from analysis.votes.reading import read_votes
from analysis.votes.wording import counted
from annotate.archive.vote_checking import MEASURES, checked_votes, subject_of
from annotate.listening import clip_sets, places
from annotate.listening.models import Import, Rater, Slot, Tally, Trial, Vote
from annotate.listening.table import YES
from annotate.security import new_token
from annotate.studies.batches import delete_in_batches, in_batches, insert_columns
from annotate.studies.building import add_group
from annotate.studies.models import Group, Study

TRIALS_AT_ONCE = 1000
_VOTE_COLUMNS = ["trial_id", "question_id", "clip_id", "slot", "label", "excluded"]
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
        _recount(group)
    return notes


def _recount(group: Group) -> None:
    """Raters wait while a batch is counted, so each has about TRIALS_AT_ONCE trials."""
    tallies = list(group.tallies.values_list("pk", flat=True))
    size = TRIALS_AT_ONCE * len(tallies) // max(group.trials.count(), len(tallies), 1)
    for some in in_batches(tallies, max(size, 1)):
        places.recount(group, Tally.objects.filter(pk__in=some))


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
    raters = _raters(rows, groups)
    trials = _trials(batch.study, rows, groups, raters)
    starts = rows["trial"].searchsorted(range(0, len(trials) + TRIALS_AT_ONCE, TRIALS_AT_ONCE))
    for start, end in pairwise(starts):
        votes = rows.iloc[start:end]
        _write_some(batch, trials.iloc[votes["trial"].iloc[0] :][:TRIALS_AT_ONCE], votes)
        progress(int(end), len(rows))
    answered = trials.groupby("rater_id")["order"].max()
    for count, alike in answered.groupby(answered):
        for some in in_batches(alike.index.tolist()):
            with transaction.atomic():
                Rater.objects.filter(pk__in=some).update(answered=count)


def _write_some(batch: Import, trials: pd.DataFrame, votes: pd.DataFrame) -> None:
    # Tokens that sort together are written to few pages of their index, and random ones to many.
    stem = new_token()[:-4]
    columns = _columns(trials) | {"token": [f"{stem}{n:04x}" for n in range(len(trials))]}
    answers = votes.assign(question_id=votes["question"], clip_id=votes["clip"].replace(0, None))
    with transaction.atomic():
        insert_columns(Trial, columns, imported=batch)
        newest = batch.trials.order_by("-pk").values_list("pk", flat=True)[: len(trials)]
        answers["trial_id"] = np.array(newest)[::-1][answers["trial"] - trials.index[0]]
        insert_columns(Vote, _columns(answers[_VOTE_COLUMNS]))
        if batch.study.compared_by:
            shown = answers[answers["slot"] > 0].drop_duplicates(["trial", "slot"])
            slots = _columns(shown[["trial_id", "clip_id"]].assign(position=shown["slot"]))
            insert_columns(Slot, slots | {"token": [new_token() for _ in shown.index]})


def _columns(frame: pd.DataFrame) -> dict[str, list[Any]]:
    return {
        str(name): each.to_numpy(object, na_value=None).tolist() for name, each in frame.items()
    }


def _trials(
    study: Study, rows: pd.DataFrame, groups: dict[str, Group], raters: dict[tuple[str, str], Rater]
) -> pd.DataFrame:
    """The fields of each trial, indexed by its number."""
    first = rows.drop_duplicates("trial").set_index("trial")
    who = pd.DataFrame(
        [(rater.pk, rater.group_id, rater.answered) for rater in raters.values()],
        index=pd.MultiIndex.from_tuples(raters),
        columns=["rater_id", "group_id", "order"],
    )
    trials = first[["group", "rater", "purpose", "subject"]].join(who, on=["group", "rater"])
    in_turn = (
        first[["order", "arrival"]].sort_values(["order", "arrival"], na_position="first").index
    )
    trials["order"] += trials.loc[in_turn].groupby("rater_id").cumcount() + 1
    rating = trials[trials["purpose"].isin(_FILLS_A_PLACE)]
    trials["tally_id"] = _tallies(study, groups, rating)
    counts = (rows["excluded"] == "").groupby(rows["trial"]).any()
    trials["has_place"] = trials["tally_id"].notna() & counts
    trials["hasty"] = first["hasty"] == YES
    for name in MEASURES:
        trials[name] = first[name].where(first[name].between(0, 2**31, inclusive="left"))
    trials["plays"] = (trials["plays"] // 1).astype("Int64")
    return trials.drop(columns=["group", "rater", "subject"])


def _tallies(study: Study, groups: dict[str, Group], trials: pd.DataFrame) -> pd.Series:
    """The tally that each trial fills a place on. A comparison outside the design has none."""
    key, tallies = ["group_id", "subject"], Tally.objects.filter(group__in=groups.values())
    if study.compared_by:
        members = tallies.exclude(clip_set=None).values_list("pk", "group", "clip_set__clips")
        found = [
            (*tally, subject_of(clip for *_, clip in clips))
            for tally, clips in groupby(members.order_by("pk"), itemgetter(0, 1))
        ]
    else:
        found = list(tallies.exclude(clip=None).values_list("pk", "group", "clip"))
    known = pd.DataFrame(found, columns=["tally", *key]).astype({"tally": "Int64"})
    # A design may hold the same set several times. A rater's trials then take each in turn.
    known["turn"] = known.groupby(key).cumcount()
    copies = trials.join(known.groupby(key).size().rename("copies"), on=key)["copies"]
    turn = (trials.groupby(["rater_id", "subject"]).cumcount() + 1) % copies.fillna(1).astype(int)
    wanted = trials.assign(turn=turn)
    return wanted.join(known.set_index([*key, "turn"]), on=[*key, "turn"])["tally"]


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
