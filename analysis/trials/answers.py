"""Chooses the comparison trials that count, from votes in long form, and checks their shape."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.reading import column_key, place
from analysis.trials import kinds
from analysis.trials.shapes import choice_trials, mushra_ratings
from analysis.votes.columns import as_text, codes_of, numbers_of, present
from analysis.votes.filtering import COUNTED, check_rows, one_question, without_excluded
from analysis.votes.people import identify_raters, performers_of
from analysis.votes.regrouping import split_raters
from analysis.votes.selection import DUPLICATES, select_votes
from analysis.votes.wording import counted

_OWN_COLUMNS = ("trial", "position", "kind", "item", "condition")
_TELLING_LABELS = {kinds.X: kinds.ABX, kinds.BEST: kinds.BEST_WORST, kinds.CHOSEN: kinds.AB}


@dataclass(frozen=True, eq=False)
class Answers:
    kind: str
    by_group: dict[str, pd.DataFrame]
    """A row a clip of a trial: `rater, clip, label`, and `trial, position` or `item, condition`."""
    performers: pd.Series
    """By clip; "" where unknown."""
    notes: list[str]


def select_answers(
    frame: pd.DataFrame,
    *,
    question: str | None,
    group: str | None,
    kind: str | None,
    duplicates: str,
    clips: pd.DataFrame | None,
    exclude: Collection[str],
    keep_excluded: bool,
    split_by: pd.Series | None,
) -> Answers:
    if duplicates not in DUPLICATES:
        raise EarpanelError(f"Duplicates can be {listed(DUPLICATES)}, not “{duplicates}”.")
    notes = list(frame.attrs.get("notes", ()))
    rows = one_question(_with_own_columns(frame), question)
    kind = _kind_of(rows, kind)
    if kind != kinds.MUSHRA:
        rows = _numbered_trials(rows)
    rows = without_excluded(rows, exclude, keep_excluded, notes)
    check_rows(rows)
    rows = _without_checks(rows, notes)

    rater, names, groups, _ = identify_raters(rows, notes)
    performers = pd.Series(performers_of(rows, clips, notes), rows["clip"].cat.categories)
    people = select_votes(rows[["rater", "group"]].drop_duplicates().assign(clip="-", label="-"))
    if split_by is not None:
        people = split_raters(people, split_by)
        groups = people.groups
        notes.append(people.notes[-1])
    rows = rows.assign(
        rater=pd.Categorical.from_codes(rater, names), order=numbers_of(rows, "order")
    )
    if group is not None:
        rows, groups = rows[people.members(group)[rater]], np.full(len(names), group, dtype=object)

    rows = mushra_ratings(rows, notes) if kind == kinds.MUSHRA else choice_trials(rows, kind, notes)
    # In ABX, hearing a pair many times is the method.
    if kind != kinds.ABX and duplicates != "all":
        rows = _once_a_rater(rows, duplicates, notes)
    if rows.empty:
        raise EarpanelError(f"{place(frame)}: no trial has an answer that counts.")
    rows.attrs = {}
    by_group = {str(name): part for name, part in rows.groupby(groups[codes_of(rows["rater"])])}
    return Answers(kind, by_group, performers, notes)


def _with_own_columns(frame: pd.DataFrame) -> pd.DataFrame:
    rows, found = as_text(frame), {column_key(str(name)): name for name in frame}
    for name in _OWN_COLUMNS:
        column = found.get(name, found.get(f"{name}_id"))
        cells = frame[column].array if column is not None else ""
        rows[name] = as_text(rows[["clip", "rater"]].assign(label=cells))["label"].array
    return rows


def _kind_of(rows: pd.DataFrame, asked: str | None) -> str:
    stated = {kind.casefold() for kind in ([asked] if asked else present(rows["kind"]))}
    if len(stated) > 1 or stated - set(kinds.KINDS):
        raise EarpanelError(
            f"{place(rows)}: a comparison is of one kind among {listed(kinds.KINDS)}, not "
            f"{listed(sorted(stated))}. For votes on single clips, use “earpanel consensus”."
        )
    if stated:
        return stated.pop()
    labels = {label.casefold() for label in present(rows["label"])}
    for label, kind in _TELLING_LABELS.items():
        if label in labels:
            return kind
    if not labels:
        raise EarpanelError(f"{place(rows)}: no trial has an answer.")
    conditions = present(rows["condition"]) or present(rows["clip"])
    if any(name.rpartition("/")[2].casefold() == kinds.REFERENCE for name in conditions):
        return kinds.MUSHRA
    raise EarpanelError(
        f"{place(rows)}: the labels {listed(sorted(labels), most=4)} do not show a kind of "
        f"comparison. Name it with --kind ({', '.join(kinds.KINDS)}) or, for votes on single "
        "clips, use “earpanel consensus”."
    )


def _numbered_trials(rows: pd.DataFrame) -> pd.DataFrame:
    """Raters may number their trials alike. `shown` is a trial's size before any exclusion."""
    if (blank := rows["trial"] == "").any():
        raise EarpanelError(
            f"{place(rows, None if blank.all() else blank.idxmax())}: every row needs a “trial”, "
            "which says which clips were heard together."
        )
    trial = rows.groupby(["group", "rater", "trial"], observed=True, sort=False).ngroup().to_numpy()
    return rows.assign(trial=trial, shown=np.bincount(trial)[trial])


def _without_checks(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    rated = rows["purpose"].isin([*COUNTED, "repeat"])
    if not rated.any():
        raise EarpanelError(f"{place(rows)}: there are no ratings, only checks of the raters.")
    if not rated.all():
        notes.append(f"Left out {counted((~rated).sum(), 'row')} of gold or training trials.")
    return rows[rated]


def _once_a_rater(rows: pd.DataFrame, duplicates: str, notes: list[str]) -> pd.DataFrame:
    """Rows with one `trial` stay or go together; `asked` is equal where trials ask the same."""
    trials = rows.drop_duplicates("trial").assign(repeat=lambda t: t["purpose"] == "repeat")
    trials = trials.sort_values(["repeat", "order", "trial"], na_position="first")
    keep = ~trials.duplicated(["rater", "asked"], keep=duplicates)
    if duplicates == "first":
        keep &= ~trials["repeat"]
    if not keep.all():
        notes.append(
            f"A rater counts once on the same clips, with their {duplicates} answer. That sets "
            f"aside {counted((~keep).sum(), 'repeat')}."
        )
    return rows[rows["trial"].isin(trials["trial"][keep])]
