"""Reads votes gathered anywhere into the long table: one row a vote, with every cell as text."""

from collections.abc import Callable, Collection
from pathlib import Path

import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.clips import CLIP_COLUMNS, clip_names
from analysis.files.numbers import parse_number, to_numbers
from analysis.files.reading import column_key, place, read_table
from analysis.votes.columns import NUMERIC, OPTIONAL, REQUIRED
from analysis.votes.label_studio import read_label_studio
from analysis.votes.names import join_spellings
from analysis.votes.scale import usual_spellings
from analysis.votes.webmushra import WEBMUSHRA_COLUMNS, from_webmushra
from analysis.votes.wide import from_wide

RATER_COLUMNS = (
    *("rater", "rater_id", "worker", "worker_id", "annotator", "annotator_id", "listener"),
    *("listener_id", "participant", "participant_id", "judge", "coder", "user", "user_id"),
    *("respondent", "evaluator", "assessor"),
)
_OTHER_NAMES = {
    "clip": (*CLIP_COLUMNS, "task", "task_id", "item", "item_id", "stimulus", "audio", "sample"),
    "rater": RATER_COLUMNS,
    "label": ("label", "vote", "rating", "answer", "response", "grade", "score"),
    "question": ("question", "question_id", "criterion", "dimension", "aspect", "attribute"),
    "group": ("group", "rater_group", "rater_type"),
    "performer": ("performer", "performer_id", "singer", "singer_id"),
}
_EXPECTED = {*OPTIONAL, *NUMERIC, *WEBMUSHRA_COLUMNS}.union(*_OTHER_NAMES.values())


def read_votes(path: Path | str, *, name: str | None = None) -> pd.DataFrame:
    """Reads a long or wide table, crowd-kit's columns, Label Studio JSON or webMUSHRA results.

    The result has `clip, rater, label` and whichever other columns the file has. Repeats are kept,
    in the file's order. `attrs["notes"]` says what was assumed; `name` is what messages call it.
    """
    name = name or str(path)
    if Path(name).suffix.lower() == ".json" or Path(path).suffix.lower() == ".json":
        votes = read_label_studio(path, name)
    else:
        table = read_table(path, expect=_EXPECTED, name=name)
        votes = from_webmushra(table) if "session_test_id" in table else _long_form(table)
    return _tidied(votes)


def read_rater_table(
    path: Path | str, *, expect: Collection[str] = (), name: str | None = None
) -> pd.DataFrame:
    """What raters said about themselves: `rater`, and a column a question."""
    return _renamed(read_table(path, expect={*RATER_COLUMNS, *expect}, name=name), ["rater"])


def rater_answers(table: pd.DataFrame, column: str) -> pd.Series:
    """One column of a rater table, or of the votes, as one answer a rater."""
    names = {column_key(name): name for name in table}
    if missing := [name for name in ("rater", column) if column_key(name) not in names]:
        raise EarpanelError(
            f"{place(table)}: there is no column {listed(missing)}. "
            f"Its columns are {listed(table.columns)}."
        )
    said = pd.DataFrame({"rater": table["rater"], "answer": table[names[column_key(column)]]})
    said = said[said["answer"] != ""].drop_duplicates()
    if (again := said["rater"].duplicated()).any():
        raise EarpanelError(
            f"{place(table, again.idxmax())}: rater “{said['rater'][again].iloc[0]}” has another "
            f"“{column}” on an earlier line."
        )
    return said.set_index("rater")["answer"]


def read_labels(path: Path | str) -> pd.Series:
    """One label a clip, such as a model's predictions, named after the file."""
    table = _renamed(read_table(path, expect=_EXPECTED | {"value"}), ["clip", "label"])
    column = "label" if "label" in table else "value"
    if "clip" not in table or column not in table:
        raise EarpanelError(
            f"{place(table)}: labels need the columns “clip” and “label” (or “value”). "
            f"Its columns are {listed(table.columns)}."
        )
    if (again := table["clip"].duplicated()).any():
        raise EarpanelError(f"{place(table, again.idxmax())}: this clip already has a label.")
    return table.set_index("clip")[column].rename(Path(path).stem)


def _renamed(table: pd.DataFrame, roles: list[str]) -> pd.DataFrame:
    for role in roles:
        found = [name for name in _OTHER_NAMES[role] if name in table]
        if role not in found and found[1:] and (role == "label" or _disagree(table[found])):
            raise EarpanelError(
                f"{place(table)}: any of {listed(found)} could be the {role}. "
                f"Call the one that is “{role}”."
            )
        table = table.rename(columns=dict.fromkeys(found[:1], role))
    return table


def _disagree(columns: pd.DataFrame) -> bool:
    """Whether the other columns tell rows apart that the first does not."""
    return len(columns.drop_duplicates()) > columns.iloc[:, 0].nunique()


def _with_performer(table: pd.DataFrame) -> pd.DataFrame:
    """A column “singer” that varies within a clip says something about the raters instead."""
    found = [name for name in _OTHER_NAMES["performer"] if name in table][:1]
    if found in ([], ["performer"]) or _disagree(table[["clip", *found]]):
        return table
    return table.rename(columns={found[0]: "performer"})


def _long_form(table: pd.DataFrame) -> pd.DataFrame:
    # Files that were pasted together repeat their header.
    first, last = table.columns[0], table.columns[-1]
    suspects = table[table[first].isin([first, first.title(), first.upper()])]
    table = table.drop(suspects.index[suspects[last].map(column_key) == column_key(last)])
    table = _renamed(table, list(REQUIRED))
    if "clip" in table:  # or else a column such as "singer" may be what names the clips
        table = _renamed(table, ["question", "group"])
        table = _with_performer(table)
    if not set(REQUIRED) <= set(table.columns):
        return from_wide(table)
    return table[[*REQUIRED, *(name for name in table if name not in REQUIRED)]]


def _tidied(votes: pd.DataFrame) -> pd.DataFrame:
    if votes.empty:
        raise EarpanelError(f"{place(votes)}: there are no votes.")
    labels = [label for label in votes["label"].unique().tolist() if label]
    if any("," in label for label in labels) and None not in map(parse_number, labels):
        to_numbers(votes, "label")  # refuses a comma that may separate thousands
        _respell(votes, "label", lambda texts: {text: text.replace(",", ".") for text in texts})
    _respell(votes, "clip", clip_names)
    _respell(votes, "purpose", lambda texts: {text: text.casefold() for text in texts})
    for column in ("group", "question"):
        _respell(votes, column, usual_spellings)
    if "purpose" not in votes:  # else a program wrote the names, and meant each as it is
        join_spellings(votes, "rater", across="clip")
        join_spellings(votes, "clip", across="rater")
    return votes


def _respell(
    votes: pd.DataFrame, column: str, spellings: Callable[[dict[str, int]], dict[str, str]]
) -> None:
    if column in votes:
        counts = votes[column].value_counts(sort=False)
        changes = spellings(dict(zip(counts.index.tolist(), counts.tolist(), strict=True)))
        if any(old != new for old, new in changes.items()):
            votes[column] = votes[column].map(changes).fillna(votes[column]).astype("str")
