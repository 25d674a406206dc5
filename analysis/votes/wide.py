"""Tables with a column a rater, a column a clip, or a column a question."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import parse_number
from analysis.files.reading import column_key, place
from analysis.votes.columns import NUMERIC, OPTIONAL, REQUIRED
from analysis.votes.wording import counted

_SUMMARIES = ("mean", "average", "median", "total", "totals", "sum", "majority", "consensus")
_NOT_VOTES = (
    *("note", "notes", "comment", "comments", "remark", "remarks", "date", "time", "timestamp"),
    *("truth", "email", *_SUMMARIES),
)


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
        table = table.rename(columns={table.columns[0]: "clip"})
    across = "rater" if "rater" not in table else "clip" if "clip" not in table else "question"
    keys = [name for name in table if name in REQUIRED + OPTIONAL + NUMERIC]
    ignored = [name for name in table if column_key(name) in _NOT_VOTES]
    answers = [name for name in table if name not in keys and name not in ignored]
    if across in keys or len(answers) < (1 if across == "question" else 2):
        raise refuse("there is no column “label”.")
    if across != "question":
        down = "clip" if across == "rater" else "rater"
        summaries = table[down].str.rstrip(":").str.casefold().isin(_SUMMARIES)
        ignored += table[down][summaries].tolist()
        table = table[~summaries]
        if (blank := table[down] == "").any():
            raise refuse(f"the row names no {down}.", blank.idxmax())
        if (again := table.duplicated(keys)).any():
            raise refuse(f"{down} “{table[down][again].iloc[0]}” has a second row.", again.idxmax())
        if stranger := _stranger(table[answers]):
            raise refuse(f"the column “{stranger}” holds nothing like the other columns' votes.")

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


def _stranger(answers: pd.DataFrame) -> str | None:
    """A column of words that no other column uses, such as a title or a singer's name."""
    used = {
        name: {cell.casefold() for cell in set(cells.tolist()) if cell}
        for name, cells in answers.items()
    }
    columns = pd.Series([cell for cells in used.values() for cell in cells]).value_counts()
    lone = set(columns.index[columns == 1])
    for name, cells in used.items():
        if len(cells) > 1 and cells <= lone and None in map(parse_number, cells):
            return name
    return None
