"""Checking a file's votes against a study, and sorting them into trials."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress

import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.clips import match_clips
from analysis.files.numbers import to_numbers
from analysis.files.reading import place
from analysis.trials.ranking import rank
from analysis.votes.scale import match_labels
from analysis.votes.wording import counted
from annotate.listening.models import Rater, Trial
from annotate.listening.table import NO, YES, standing_votes, topics_of
from annotate.studies.models import NAME_LENGTH, Group, Question, Study
from annotate.studies.questions import KINDS, MAX_CLIPS_IN_A_TRIAL

UNGROUPED = "imported"
MEASURES = ("seconds", "heard_seconds", "plays")
_OPTIONAL = ("group", "question", "purpose", "excluded", "order", "trial", "position", "hasty")


def checked_votes(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The votes that the study lacks, in its own spellings, sorted by the number of their `trial`.

    `clip` and `question` are ids. An answer about a whole comparison has `slot` 0 and `clip` 0.
    """
    rows = _tidy(study, rows, notes)
    rows = pd.concat(_by_question(study, rows, notes)).sort_index(kind="stable")
    rows["arrival"] = range(len(rows))
    rows = _in_comparisons(study, rows) if study.compared_by else _in_trials(rows)
    rows = _without_known(study, _of_known_clips(study, rows, notes), notes)
    rows = rows.sort_values("arrival")
    if not study.stopped_early:  # there it matters which votes came first
        # A batch of few raters, or of few clips, rewrites few pages of the database's indexes.
        more_numerous = max(("rater", "subject"), key=lambda column: rows[column].nunique())
        rows = rows.sort_values(more_numerous, kind="stable")
    rows["trial"] = pd.factorize(rows["trial"])[0]
    return rows.sort_values("trial", kind="stable")


def _tidy(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    for column in (*_OPTIONAL, *MEASURES):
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
    if study.compared_by == "mushra" and (rows["trial"] == "").all():
        # webMUSHRA's results say only which item a rating is of, as the clip's "item/condition".
        rows = rows.assign(trial=rows["clip"].str.rpartition("/")[0])
    if study.compared_by:
        _refuse(rows, rows["trial"] == "", "a vote on a comparison needs a “trial”.")
    numbers = {column: to_numbers(rows, column) for column in ("order", *MEASURES)}
    return rows.assign(purpose=purpose, group=_group_names(study, rows, notes), **numbers)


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
    return written.map({name: known.get(name, name) for name in written.unique()})


def _by_question(study: Study, rows: pd.DataFrame, notes: list[str]) -> Iterator[pd.DataFrame]:
    questions = {topic: each for each in study.asked for topic in topics_of(each)}
    written = rows["question"].unique().tolist()
    names = match_labels(written, list(questions))
    if len(questions) == 1:
        names[""] = next(iter(questions))
    cause = f"its “question” should be one of the study's: {listed(questions)}."
    _refuse(rows, rows["question"] == "" if "" not in names else pd.Series(False), cause)
    _refuse(rows, pd.Series(not names.keys() & written, rows.index), cause)
    if others := sorted(set(written) - names.keys()):
        notes.append(f"{place(rows)}: left out {listed(others)}, which the study does not ask.")
    rows = rows.assign(topic=rows["question"].map(names))
    for question in study.asked:
        answers = rows[rows["topic"].isin(topics_of(question))]
        if not answers.empty:
            answers = answers.assign(label=_labels(question, answers))
            answers = _ticked(question, answers) if question.kind == "several" else answers
            yield answers.assign(question=question.pk)


def _labels(question: Question, rows: pd.DataFrame) -> pd.Series:
    written = rows["label"].unique().tolist()
    if KINDS[question.kind].compares:
        # The analysis refuses, with its line, any row that does not fit such a trial.
        as_heard = rows.drop(columns=["question", "excluded", "purpose"])
        rank(as_heard, kind=question.kind, screen=False)
        return rows["label"].str.casefold()
    if not KINDS[question.kind].has_options:
        return rows["label"].map({text: _label(question, text, rows) for text in written})
    options = [YES, NO] if question.kind == "several" else question.options
    labels = rows["label"].map(match_labels(written, options))
    if (unknown := labels.isna()).any():
        raise EarpanelError(
            f"{place(rows, unknown.idxmax())}: “{rows['label'][unknown].iloc[0]}” does not answer "
            f"“{question.name}”. Its options are {listed(options)}."
        )
    return labels


def _label(question: Question, text: str, rows: pd.DataFrame) -> str:
    answer: object = text
    if question.kind == "passage":
        with suppress(ValueError, RecursionError):
            answer = json.loads(text)
    try:
        return KINDS[question.kind].label(question, answer)
    except EarpanelError as error:
        raise EarpanelError(f"{place(rows, (rows['label'] == text).idxmax())}: {error}") from None


def _ticked(question: Question, rows: pd.DataFrame) -> pd.DataFrame:
    """The yes-or-no rows of a question that takes several options, as one row an answer."""
    who = ["group", "rater", "clip", "purpose"]
    rows = rows.assign(again=rows.groupby([*who, "topic"], sort=False).cumcount())
    answer = rows.groupby([*who, "again"], sort=False).ngroup()
    cause = f"the rater needs a row for each of {listed(topics_of(question))}."
    _refuse(rows, answer.map(answer.value_counts()) != len(question.options), cause)
    ticks = rows.assign(answer=answer).pivot(index="answer", columns="topic", values="label")
    labels = [
        json.dumps(list(compress(question.options, each)), ensure_ascii=False)
        for each in ticks[topics_of(question)].to_numpy() == YES
    ]
    return rows[~answer.duplicated()].assign(label=labels)


def _in_trials(rows: pd.DataFrame) -> pd.DataFrame:
    """A rater's answers to several questions on one hearing of a clip make one trial."""
    rows = rows.sort_values("order", kind="stable", na_position="first")
    hearing = ["group", "rater", "clip", "purpose", "trial"]
    rows["again"] = rows.groupby([*hearing, "question"], sort=False).cumcount()
    return rows.assign(trial=rows.groupby([*hearing, "again"], sort=False).ngroup(), slot=1)


def _in_comparisons(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(trial=rows.groupby(["group", "rater", "trial"], sort=False).ngroup())
    on_clips = rows["question"].isin([q.pk for q in study.asked if KINDS[q.kind].compares])
    in_turn = rows.groupby(["trial", "question"]).cumcount() + 1
    position = pd.Series(to_numbers(rows, "position"), rows.index).fillna(in_turn)
    fits = position.isin(range(1, MAX_CLIPS_IN_A_TRIAL + 1))
    _refuse(rows, on_clips & ~fits, f"its “position” should be from 1 to {MAX_CLIPS_IN_A_TRIAL}.")
    rows["slot"] = position.where(on_clips, 0).astype(int)
    twice = rows.duplicated(["trial", "question", "slot"])
    _refuse(rows, twice, "its trial already has this answer on an earlier line.")
    return rows


def _of_known_clips(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    ids = dict(study.clips.values_list("name", "pk"))
    if study.compared_by == "mushra":
        versions = study.clips.values_list("item", "condition", "pk")
        ids = {f"{item}/{condition}": clip for item, condition, clip in versions} | ids
    matches = match_clips(rows["clip"].unique().tolist(), ids)
    clips = rows["clip"].map({written: ids[name] for written, name in matches.items()})
    clips = clips.where(rows["slot"] > 0, 0)
    lost = rows["trial"].isin(rows["trial"][clips.isna()])
    if lost.any():
        names = listed(rows["clip"][clips.isna()].unique())
        if lost.all():
            raise EarpanelError(
                f"{place(rows)}: none of its clips ({names}) is in the study, which has "
                f"{listed(ids) or 'no clips yet'}."
            )
        notes.append(
            f"{place(rows)}: left out {counted(lost.sum(), 'vote')} on clips that are not in "
            f"the study: {names}."
        )
    rows = rows[~lost].assign(clip=clips[~lost].astype(int))
    return rows.assign(subject=_subjects(rows) if study.compared_by else rows["clip"])


def _subjects(rows: pd.DataFrame) -> pd.Series:
    """What each row's trial is about: the ids of its clips, as `subject_of` writes them."""
    return rows["trial"].map(rows.groupby("trial")["clip"].agg(subject_of))


def subject_of(clips: Iterable[int]) -> str:
    return " ".join(map(str, sorted(set(clips) - {0})))


def _without_known(study: Study, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A file that is brought twice would otherwise pass for perfectly consistent repeats."""
    raters = Rater.objects.filter(group__study=study).values_list("name", flat=True)
    if not rows["rater"].isin(set(raters)).any():
        return rows
    fields = ("trial__group__name", "trial__rater__name", "question", "trial", "clip")
    stored = [row for each in study.asked for row in standing_votes(each).values_list(*fields)]
    if not stored:
        return rows
    known = pd.DataFrame(stored, columns=["group", "rater", "question", "trial", "clip"])
    known["clip"] = known["clip"].fillna(0).astype(int)
    known["subject"] = _subjects(known) if study.compared_by else known["clip"]
    key = ["group", "rater", "question", "subject"]
    again = pd.MultiIndex.from_frame(rows[key]).isin(pd.MultiIndex.from_frame(known[key]))
    if again.any():
        notes.append(
            f"{place(rows)}: left out {counted(again.sum(), 'vote')}, since the study already has "
            "the same rater's vote on that clip."
        )
    return rows[~again]
