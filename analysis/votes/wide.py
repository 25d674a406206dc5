"""Tables with a column a rater, a column a clip, or a column a question."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.clips import clip_name
from analysis.files.reading import place
from analysis.votes.columns import NUMERIC, OPTIONAL, REQUIRED
from analysis.votes.wide_columns import (
    is_remark,
    is_row_number,
    looks_like_votes,
    stranger,
    summaries,
)
from analysis.votes.wording import counted


def from_wide(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each filled cell. The columns run over whatever the rows do not name."""
    original = table.columns

    def refuse(cause: str, line: object = None) -> EarpanelError:
        return EarpanelError(
            f"{place(table, line)}: {cause} Votes need the columns “clip”, “rater” and “label”, or "
            f"a row a clip and a column a rater. The columns are {listed(original)}."
        )

    if "label" in table:
        raise refuse(f"there is no column {listed(n for n in REQUIRED if n not in table)}.")
    if "clip" not in table and "rater" not in table:
        table = _name_rows(table)
    across = "rater" if "rater" not in table else "clip" if "clip" not in table else "question"
    keys = [name for name in table if name in REQUIRED + OPTIONAL + NUMERIC]
    ignored = [name for name in table if is_remark(name) or is_row_number(name)]
    ignored += summaries(table.columns.tolist())
    answers = [name for name in table if name not in keys and name not in ignored]
    if across in keys or len(answers) < (1 if across == "question" else 2):
        raise refuse("there is no column “label”.")
    if across != "question":
        down = "clip" if across == "rater" else "rater"
        totals = summaries(table[down].tolist())
        ignored += totals
        table = table[~table[down].isin(totals)]
        if (blank := table[down] == "").any():
            raise refuse(f"the row names no {down}.", blank.idxmax())
        if (again := table.duplicated(keys)).any():
            raise refuse(f"{down} “{table[down][again].iloc[0]}” has a second row.", again.idxmax())
        if odd := stranger(table[answers]):
            raise refuse(f"the column “{odd}” holds nothing like the other columns' votes.")

    cells = table[answers].to_numpy(dtype=object)
    row, column = np.nonzero(cells != "")
    votes = table[keys].iloc[row]
    votes[across] = pd.array(np.array(answers, dtype=object)[column], dtype="str")
    votes["label"] = pd.array(cells[row, column], dtype="str")
    notes = [f"Read {counted(len(answers), 'column')} as one {across} each: {listed(answers)}."]
    if ignored:
        notes.append(f"Did not take {listed(ignored)} for votes.")
    votes.attrs["notes"] = notes
    return votes[[*REQUIRED, *(name for name in votes if name not in REQUIRED)]]


def _name_rows(table: pd.DataFrame) -> pd.DataFrame:
    """The first column names clips or, where the others are named after recordings, raters."""
    others = [name for name in table if clip_name(name) == name]
    if others and len(others) < table.shape[1] - 1:
        who = next((name for name in others if not is_remark(name)), others[0])
        return table.rename(columns={who: "rater"})
    first, rest = table.columns[0], table.iloc[:, 1:]
    if not is_row_number(first) and looks_like_votes(table[first].tolist(), rest):
        fault = f"the first column, “{first}”, looks like votes rather than the clips' names"
    elif rest.shape[1] > 1 and looks_like_votes(rest.columns.tolist(), rest):
        fault = "the first row looks like votes rather than the raters' names"
    else:
        return table.rename(columns={first: "clip"})
    raise EarpanelError(
        f"{place(table)}: {fault}. Start the table with a column of names, headed “clip”, and "
        "head each other column with its rater's name."
    )
