"""The rows of a long table that belong to one question and are not excluded."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import MISSING
from analysis.files.reading import place
from analysis.votes.columns import names_of, present
from analysis.votes.names import with_group
from analysis.votes.scale import match_labels
from analysis.votes.wording import counted

COUNTED = ("", "rating", "imported")
_PURPOSES = (*COUNTED, "repeat", "gold", "training")
_NO = frozenset({"0", "0.0", "false", "no", "n"})


def one_question(rows: pd.DataFrame, question: str | None) -> pd.DataFrame:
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


def is_a_reason(text: str) -> bool:
    """Whether an `excluded` cell that holds this is sure to be read as excluding its vote."""
    return text.strip().casefold() not in _NO | MISSING


def without_excluded(
    rows: pd.DataFrame, exclude: Collection[str], keep_excluded: bool, notes: list[str]
) -> pd.DataFrame:
    # Where empty cells mark the votes that count, even "-" or "none" is somebody's reason.
    counts = _NO if "" in names_of(rows["excluded"]) else _NO | MISSING
    reasons = [text for text in present(rows["excluded"]) if text.casefold() not in counts]
    if not (exclude or reasons):
        return rows
    excluded = _votes_by(rows, exclude)
    if not keep_excluded:
        excluded = excluded | rows["excluded"].isin(reasons).to_numpy()
    if excluded.all():
        raise EarpanelError(f"{place(rows)}: every vote is excluded.")
    if not excluded.any():
        return rows
    notes.append(f"Left out {counted(excluded.sum(), 'excluded vote')}.")
    return rows[~excluded]


def _votes_by(rows: pd.DataFrame, raters: Collection[str]) -> np.ndarray:
    """Whether each row is by one of the raters, named as in the table or as in the results."""
    found = rows["rater"].isin(raters).to_numpy()
    for name in sorted(set(raters).difference(names_of(rows["rater"]))):
        people = rows[["rater", "group"]].drop_duplicates().to_numpy()
        person = next((pair for pair in people if with_group(*pair) == name), None)
        if person is None:
            raise EarpanelError(f"{place(rows)}: there is no rater “{name}” to exclude.")
        found = found | ((rows["rater"] == person[0]) & (rows["group"] == person[1])).to_numpy()
    return found


def check_rows(rows: pd.DataFrame) -> None:
    for column in ("clip", "rater"):
        if (blank := rows[column] == "").any():
            raise EarpanelError(f"{place(rows, blank.idxmax())}: the vote names no {column}.")
    for purpose in present(rows["purpose"]):
        if purpose not in _PURPOSES:
            raise EarpanelError(
                f"{place(rows, (rows['purpose'] == purpose).idxmax())}: the purpose “{purpose}” "
                f"is not one of {listed(_PURPOSES[1:])}."
            )
