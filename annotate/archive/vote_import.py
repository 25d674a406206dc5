"""Adding votes that were gathered elsewhere to a study.

Every row is checked before anything is written. Rows are then written in short transactions, so
that raters never wait, and stay out of the results until the last is in.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from django.db import transaction
from django.db.models import F

from analysis.errors import EarpanelError
from analysis.files.clips import match_clips
from analysis.files.numbers import to_numbers
from analysis.files.reading import listed, place
from analysis.progress import Progress, unwatched
from analysis.votes.reading import read_votes
from analysis.votes.scale import match_labels
from analysis.votes.wording import counted
from annotate.listening import places
from annotate.listening.models import Import, Rater, Tally, Trial, Vote
from annotate.listening.table import standing_votes
from annotate.studies.building import add_group
from annotate.studies.batches import BATCH, delete_in_batches, in_batches
from annotate.studies.models import NAME_LENGTH, Group, Question, Study

UNGROUPED = "imported"
_FILLS_A_PLACE = (Trial.Purpose.RATING, Trial.Purpose.IMPORTED)
_TRIAL = ["group", "rater", "clip", "purpose", "hearing"]


def import_votes(study: Study, path: Path, *, name: str, progress: Progress = unwatched) -> list[str]:
    """Import a file of votes, whole or not at all, and return what was assumed or left out."""
    _discard_unfinished(study)
    rows = read_votes(path, name=name)
    notes = list(rows.attrs.get("notes", ()))
    rows = _without_known(study, _checked(study, rows, notes), notes)
    if rows.empty:
        return notes
    batch = Import.objects.create(study=study, name=name)
    groups = _groups(study, rows["group"].unique().tolist())
    _write(batch, _trials_numbered(rows), groups, progress)
    with transaction.atomic():
        Import.objects.filter(pk=batch.pk).update(whole=True)
        study.mark_changed()
    for group in groups.values():
        for tallies in in_batches(list(group.tallies.values_list("pk", flat=True))):
            places.recount(group, Tally.objects.filter(pk__in=tallies))
    return [f"{name}: took in {counted(len(rows), 'vote')}.", *notes]


def _discard_unfinished(study: Study) -> None:
    for batch in study.imports.filter(whole=False):
        delete_in_batches(batch.trials.all())
        batch.delete()


def _checked(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The rows in the study's own spellings, with the ids of their clips and questions."""
    for column in ("group", "question", "purpose", "excluded", "order", "seconds"):
        if column not in rows:
            rows[column] = ""
    if (blank := rows["label"] == "").any():
        notes.append(f"{place(rows)}: left out {counted(blank.sum(), 'row')} with no label.")
        rows = rows[~blank]
    for column in ("clip", "rater"):
        _refuse(rows, rows[column] == "", f"the vote names no {column}.")
    _refuse(rows, rows["rater"].str.len() > NAME_LENGTH, "the rater's name is too long.")
    purpose = rows["purpose"].replace({"": "imported", "rating": "imported"})
    purposes = Trial.Purpose.values
    _refuse(rows, ~purpose.isin(purposes), f"the purpose is not one of {listed(purposes)}.")
    rows = rows.assign(
        purpose=purpose,
        group=_group_names(study, rows, notes),
        order=to_numbers(rows, "order"),
        seconds=to_numbers(rows, "seconds"),
    )
    return _of_known_clips(study, pd.concat(_by_question(study, rows, notes)).sort_index(), notes)


def _refuse(rows: pd.DataFrame, faulty: pd.Series, cause: str) -> None:
    if faulty.any():
        raise EarpanelError(f"{place(rows, faulty.idxmax())}: {cause}")


def _group_names(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.Series:
    written = rows["group"].replace("", UNGROUPED)
    declared = list(study.groups.values_list("name", flat=True))
    known = match_labels(written.unique().tolist(), declared)
    if new := sorted(set(written.unique()) - known.keys()):
        too_long = written.str.len() > Group._meta.get_field("name").max_length
        _refuse(rows, too_long, "the group's name is too long.")
        notes.append(f"{place(rows)}: added the group {listed(new)} for its votes.")
    return written.map(known).fillna(written)


def _by_question(study: Study, rows: pd.DataFrame, notes: list[str]) -> Iterator[pd.DataFrame]:
    questions = {question.name: question for question in study.questions.all()}
    written = rows["question"].unique().tolist()
    names = match_labels(written, list(questions))
    if len(questions) == 1:
        names[""] = next(iter(questions))
    cause = f"its “question” should be one of the study's: {listed(questions)}."
    _refuse(rows, rows["question"] == "" if "" not in names else pd.Series(False), cause)
    _refuse(rows, pd.Series(not names.keys() & written, rows.index), cause)
    if others := sorted(set(written) - names.keys()):
        notes.append(f"{place(rows)}: left out {listed(others)}, which the study does not ask.")
    for name, answers in rows.groupby(rows["question"].map(names)):
        question = questions[str(name)]
        yield answers.assign(question=question.pk, label=_labels(question, answers))


def _labels(question: Question, rows: pd.DataFrame) -> pd.Series:
    labels = rows["label"].map(match_labels(rows["label"].unique().tolist(), question.options))
    if (unknown := labels.isna()).any():
        raise EarpanelError(
            f"{place(rows, unknown.idxmax())}: “{rows['label'][unknown].iloc[0]}” does not answer "
            f"“{question.name}”. Its options are {listed(question.options)}."
        )
    return labels


def _of_known_clips(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    ids = dict(study.clips.values_list("name", "pk"))
    matches = match_clips(rows["clip"].unique().tolist(), ids)
    clips = rows["clip"].map({written: ids[name] for written, name in matches.items()})
    if (unknown := clips.isna()).any():
        names = listed(rows["clip"][unknown].unique())
        if unknown.all():
            raise EarpanelError(
                f"{place(rows)}: none of its clips ({names}) is in the study, which has "
                f"{listed(ids) or 'no clips yet'}."
            )
        notes.append(
            f"{place(rows)}: left out {counted(unknown.sum(), 'vote')} on clips that are not in "
            f"the study: {names}."
        )
    return rows[~unknown].assign(clip=clips[~unknown].astype(int))


def _without_known(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A file that is brought twice would otherwise pass for perfectly consistent repeats."""
    key = ["group", "rater", "clip", "question"]
    fields = ("trial__group__name", "trial__rater__name", "clip", "question")
    known = {
        row
        for question in study.questions.all()
        for row in standing_votes(question).values_list(*fields).iterator()
    }
    if known and (again := pd.MultiIndex.from_frame(rows[key]).isin(known)).any():
        notes.append(
            f"{place(rows)}: left out {counted(again.sum(), 'vote')}, since the study already has "
            "the same rater's vote on that clip."
        )
        return rows[~again]
    return rows


def _groups(study: Study, names: list[str]) -> dict[str, Group]:
    groups = {group.name: group for group in study.groups.filter(name__in=names)}
    for name in sorted(set(names) - groups.keys()):
        with transaction.atomic():
            groups[name] = add_group(
                study, name, invite=[], access=Group.Access.NONE, votes_per_clip=0
            )
            places.add_tallies(groups[name], study.clips.all())
    return groups


def _trials_numbered(rows: pd.DataFrame) -> pd.DataFrame:
    """A rater's answers to several questions on one hearing of a clip make one trial."""
    rows = rows.sort_values("order", kind="stable", na_position="first")
    rows["hearing"] = rows.groupby([*_TRIAL[:-1], "question"], sort=False).cumcount()
    rows["trial"] = rows.groupby(_TRIAL, sort=False).ngroup()
    return rows.sort_values("trial", kind="stable")


def _write(batch: Import, rows: pd.DataFrame, groups: dict[str, Group], progress: Progress) -> None:
    raters = _raters(rows, groups)
    tallies = Tally.objects.filter(group__in=groups.values()).values_list("group", "clip", "pk")
    tally_ids = {(group, clip): pk for group, clip, pk in tallies}
    starts = rows["trial"].searchsorted(range(0, rows["trial"].iloc[-1] + BATCH + 1, BATCH))
    for start, end in zip(starts, starts[1:], strict=False):
        trials: dict[int, Trial] = {}
        votes = []
        for row in rows.iloc[start:end].to_dict("records"):
            if (trial := trials.get(row["trial"])) is None:
                rater = raters[row["group"], row["rater"]]
                rater.answered += 1
                trial = trials[row["trial"]] = Trial(
                    imported=batch,
                    rater_id=rater.pk,
                    group_id=rater.group_id,
                    tally_id=tally_ids[rater.group_id, row["clip"]],
                    purpose=row["purpose"],
                    has_place=row["purpose"] in _FILLS_A_PLACE and not row["excluded"],
                    order=rater.answered,
                    seconds=None if pd.isna(row["seconds"]) else row["seconds"],
                )
            answer = {"label": row["label"], "excluded": row["excluded"]}
            votes.append(Vote(trial=trial, question_id=row["question"], clip_id=row["clip"], **answer))
        with transaction.atomic():
            Trial.objects.bulk_create(trials.values())
            Vote.objects.bulk_create(votes)
        progress(int(end), len(rows))
    Rater.objects.bulk_update(raters.values(), ["answered"], batch_size=BATCH)


def _raters(rows: pd.DataFrame, groups: dict[str, Group]) -> dict[tuple[str, str], Rater]:
    wanted = set(rows[["group", "rater"]].drop_duplicates().itertuples(index=False, name=None))
    present = Rater.objects.filter(group__in=groups.values()).annotate(within=F("group__name"))
    raters = {key: rater for rater in present if (key := (rater.within, rater.name)) in wanted}
    if namesakes := [rater.name for rater in raters.values() if rater.link_id]:
        raise EarpanelError(
            f"{place(rows)}: {listed(namesakes)} is also the pseudonym of someone who rated here. "
            "Give the file's raters other names."
        )
    for keys in in_batches(sorted(wanted - raters.keys())):
        made = Rater.objects.bulk_create(Rater(group=groups[g], name=name) for g, name in keys)
        raters.update(zip(keys, made, strict=True))
    return raters
