"""Names that were typed in more than one way, such as "Ann", "ann" and "Ann."."""

import unicodedata
from collections import defaultdict

import numpy as np
import pandas as pd

from analysis.errors import listed


def folded(name: str) -> str:
    """The same text for "Ana" and "ANA"."""
    return unicodedata.normalize("NFKC", name).casefold()


def one_spelling(names: np.ndarray) -> np.ndarray:
    """The names, with those that differ only in letter case written alike."""
    codes, found = pd.factorize(names)
    usual = {folded(name): name for name in sorted(found)}
    return np.array([usual[folded(name)] for name in found], dtype=object)[codes]


def with_group(rater: str, group: str) -> str:
    """What a rater is called if another group has one of that name."""
    return f"{rater} ({group})"


def join_spellings(votes: pd.DataFrame, column: str, *, across: str) -> None:
    """Gives such raters, or clips, their usual name, and says so in the table's notes.

    Two raters who both voted on one clip are two people, however alike their names, and the same
    goes for two clips that one rater heard.
    """
    alike = defaultdict(list)
    for name in votes[column].unique().tolist():
        alike[folded(name).rstrip(".")].append(name)
    key_of = {name: key for key, names in alike.items() if key and names[1:] for name in names}
    if not key_of:
        return
    doubtful = votes[votes[column].isin(key_of)]
    counts = doubtful[column].value_counts().to_dict()
    places = doubtful.filter([column, across, "question"]).drop_duplicates()
    places[column] = places[column].map(key_of)
    distinct = set(places[column][places.duplicated()])
    usual = {
        name: max(alike[key], key=lambda spelling: (counts[spelling], spelling))
        for name, key in key_of.items()
        if key not in distinct
    }
    if changes := {name: new for name, new in usual.items() if name != new}:
        votes[column] = votes[column].map(changes).fillna(votes[column]).astype("str")
        note = f"Read the {column} {listed(changes)} as {listed(dict.fromkeys(changes.values()))}."
        votes.attrs["notes"] = [*votes.attrs.get("notes", ()), note]
