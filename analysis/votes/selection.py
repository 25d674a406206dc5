"""Chooses the votes that count: one question, no excluded rows, and each rater once a clip."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.numbers import to_numbers
from analysis.files.reading import listed, place
from analysis.votes.columns import as_text, codes_of, names_of, present
from analysis.votes.labels import code_labels
from analysis.votes.people import gold_answers, identify_raters, performers_of
from analysis.votes.scale import LEVELS, match_labels, parse_options
from analysis.votes.table import Votes
from analysis.votes.wording import counted

DUPLICATES = ("first", "last", "all")
_COUNTED = ("", "rating", "imported")
_PURPOSES = (*_COUNTED, "repeat", "gold", "training")
_NOT_EXCLUDED = ("0", "0.0", "false", "no", "n", "na", "nan", "none", "null", "-")


def select_votes(
    frame: pd.DataFrame,
    *,
    question: str | None = None,
    group: str | None = None,
    options: Sequence[str] | None = None,
    level: str | None = None,
    duplicates: str = "first",
    clips: pd.DataFrame | None = None,
    exclude: Collection[str] = (),
    keep_excluded: bool = False,
) -> Votes:
    """The votes on one question of a long table.

    `options` and `level` default to the table's columns of those names, or else are inferred from
    the labels of all groups. `clips` is a clip table, for its `performer` and `gold` columns.
    `exclude` leaves out more raters, and `keep_excluded` brings back the rows marked excluded.
    """
    if duplicates not in DUPLICATES:
        raise EarpanelError(f"Duplicates can be {listed(DUPLICATES)}, not “{duplicates}”.")
    rows = _one_question(as_text(frame), question)
    notes = list(frame.attrs.get("notes", ()))
    rows = _without_excluded(rows, exclude, keep_excluded, notes)
    scale, code, label_notes = code_labels(
        rows,
        options=options or parse_options(_stated(rows, "options")),
        level=level or _stated_level(rows),
    )
    notes += label_notes
    if (code < 0).any():
        rows, code = rows[code >= 0], code[code >= 0]
    _check_rows(rows)

    clip, clip_names = codes_of(rows["clip"]), names_of(rows["clip"])
    rater, rater_names, groups, namesakes = identify_raters(rows, notes)
    kept, second = _counted_rows(rows, clip * len(rater_names) + rater, duplicates, notes)
    performers = performers_of(rows, clips, notes)
    heard = np.flatnonzero(np.bincount(clip[kept]))
    voted = np.flatnonzero(np.bincount(rater[kept]))
    return Votes(
        scale=scale,
        clips=clip_names[heard],
        performers=performers[heard],
        raters=rater_names[voted],
        groups=groups[voted],
        clip=np.searchsorted(heard, clip[kept]),
        rater=np.searchsorted(voted, rater[kept]),
        code=code[kept],
        again=np.where(second < 0, -1, code[second]),
        seconds=_numbers(rows, "seconds")[kept],
        gold=gold_answers(rows, clips, scale, rater_names[rater], code, kept),
        namesakes=namesakes,
        notes=tuple(notes),
    ).of(group)


def _one_question(rows: pd.DataFrame, question: str | None) -> pd.DataFrame:
    if rows.empty:
        raise EarpanelError(f"{place(rows)}: there are no votes.")
    questions = present(rows["question"])
    if not questions:
        return rows
    unnamed = rows["question"] == ""
    if len(questions) > 1 and unnamed.any():
        raise EarpanelError(f"{place(rows, unnamed.idxmax())}: the row names no question.")
    if question is None and len(questions) > 1:
        raise EarpanelError(
            f"{place(rows)}: there are votes on the questions {listed(questions)}, which are never "
            "pooled. Choose one with --question."
        )
    if question is not None and not (match := match_labels([question], questions)):
        raise EarpanelError(
            f"{place(rows)}: there is no question “{question}”, only {listed(questions)}."
        )
    return rows[rows["question"] == match[question]] if question and questions[1:] else rows


def _without_excluded(
    rows: pd.DataFrame, exclude: Collection[str], keep_excluded: bool, notes: list[str]
) -> pd.DataFrame:
    if unknown := sorted(set(exclude).difference(names_of(rows["rater"]))):
        raise EarpanelError(f"{place(rows)}: there is no rater {listed(unknown)} to exclude.")
    excluded = rows["rater"].isin(exclude).to_numpy()
    if not keep_excluded:
        reasons = [text for text in present(rows["excluded"]) if text.lower() not in _NOT_EXCLUDED]
        excluded = excluded | rows["excluded"].isin(reasons).to_numpy()
    if excluded.all():
        raise EarpanelError(f"{place(rows)}: every vote is excluded.")
    if not excluded.any():
        return rows
    notes.append(f"Left out {counted(excluded.sum(), 'excluded vote')}.")
    return rows[~excluded]


def _stated(rows: pd.DataFrame, column: str) -> str:
    stated = present(rows[column])
    if len(stated) > 1:
        raise EarpanelError(
            f"{place(rows)}: one question has different {column}: {listed(stated)}."
        )
    return stated[0] if stated else ""


def _stated_level(rows: pd.DataFrame) -> str | None:
    """A column of this name may just as well hold a singer's level, which is none of ours."""
    if not any(text.casefold() in LEVELS for text in present(rows["level"])):
        return None
    return _stated(rows, "level").casefold()


def _check_rows(rows: pd.DataFrame) -> None:
    for column in ("clip", "rater"):
        if (blank := rows[column] == "").any():
            raise EarpanelError(f"{place(rows, blank.idxmax())}: the vote names no {column}.")
    for purpose in present(rows["purpose"]):
        if purpose not in _PURPOSES:
            raise EarpanelError(
                f"{place(rows, (rows['purpose'] == purpose).idxmax())}: the purpose “{purpose}” "
                f"is not one of {listed(_PURPOSES[1:])}."
            )


def _numbers(rows: pd.DataFrame, column: str) -> np.ndarray:
    if column not in rows:
        return np.full(len(rows), np.nan)
    if isinstance(rows[column].dtype, pd.StringDtype):
        return to_numbers(rows.fillna({column: ""}), column)
    return pd.to_numeric(rows[column], errors="coerce").to_numpy(float, na_value=np.nan)


def _counted_rows(
    rows: pd.DataFrame, pair: np.ndarray, duplicates: str, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that count, sorted by clip and rater, and for each the row of its repeat, or -1."""
    repeat = (rows["purpose"] == "repeat").to_numpy()
    heard = np.flatnonzero(rows["purpose"].isin(_COUNTED).to_numpy() | repeat)
    if len(heard) < len(rows):
        checks = counted(len(rows) - len(heard), "answer")
        notes.append(f"Left out {checks} to gold or training trials.")
    order = np.nan_to_num(_numbers(rows, "order"), nan=-np.inf)
    heard = heard[np.lexsort((order[heard], repeat[heard], pair[heard]))]
    first = np.diff(pair[heard], prepend=-1) != 0
    last = np.roll(first, -1)
    keep = {"first": first & ~repeat[heard], "last": last, "all": np.ones_like(first)}[duplicates]
    if not keep.any():
        raise EarpanelError(f"{place(rows)}: there are no ratings, only checks of the raters.")
    if not keep.all():
        notes.append(
            f"A rater counts once a clip, with their {duplicates} vote. That sets aside "
            f"{counted((~keep).sum(), 'repeat')}."
        )
    # With the last vote counted, the one before it is the other half of the pair.
    other = np.roll(heard, 1 if duplicates == "last" else -1)
    paired = ~first if duplicates == "last" else first & ~last
    return heard[keep], np.where(paired, other, -1)[keep]
