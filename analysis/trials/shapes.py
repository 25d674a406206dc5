"""What the rows of each kind of trial must look like, and their tidy form."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.numbers import MISSING, to_numbers
from analysis.files.reading import place
from analysis.trials.design import LARGEST_SET
from analysis.trials.kinds import AB, ABX, BEST, BEST_WORST, CHOSEN, OTHER, SAME, WORST, X
from analysis.votes.columns import codes_of, names_of, present
from analysis.votes.scale import usual_spellings
from analysis.votes.wording import counted

_LABELS = {AB: (CHOSEN, OTHER, SAME), BEST_WORST: (BEST, WORST, OTHER), ABX: (CHOSEN, OTHER, X)}
_ALSO = {AB: {"1": CHOSEN, "0": OTHER}, BEST_WORST: {"1": BEST, "0": OTHER, "-1": WORST}, ABX: {}}
_RULES = {
    AB: f"An A/B trial has two rows: “{CHOSEN}” and “{OTHER}”, or both “{SAME}”.",
    BEST_WORST: f"A best-worst trial has 2 to {LARGEST_SET} different clips, with one “{BEST}” "
    f"and one “{WORST}”.",
    ABX: f"An ABX trial has three rows: “{CHOSEN}”, “{OTHER}”, and “{X}” with the name of "
    "whichever of those two clips X was.",
}


def choice_trials(rows: pd.DataFrame, kind: str, notes: list[str]) -> pd.DataFrame:
    """The whole, answered trials, with their rows together and `asked` numbering their sets."""
    rows = rows.assign(label=_labels(rows, kind), position=_numbers(rows, "position"))
    rows = rows.iloc[np.lexsort((codes_of(rows["clip"]), rows["trial"]))]
    _, trial, size = np.unique(rows["trial"], return_inverse=True, return_counts=True)
    clip = codes_of(rows["clip"])
    again = (np.diff(clip, prepend=-1) == 0) & (np.diff(trial, prepend=-1) == 0)
    different = size - np.bincount(trial, again)
    count = {label: np.bincount(trial, rows["label"] == label) for label in ("", *_LABELS[kind])}

    if kind == BEST_WORST:
        sound = (count[BEST] == 1) & (count[WORST] == 1) & (different == size)
        sound &= size <= LARGEST_SET
    elif kind == AB:
        sound = (size == 2) & ((count[CHOSEN] == 1) & (count[SAME] == 0) | (count[SAME] == 2))
    else:
        is_x = (rows["label"] == X).to_numpy()
        matched = np.bincount(trial, again & (is_x | np.roll(is_x, 1))) > 0
        sound = (size == 3) & (count[CHOSEN] == 1) & (count[X] == 1) & matched
    left_out = {
        "with an excluded row": np.bincount(trial, rows["shown"]) > size**2,
        "with no answer": count[""] + count.get(X, 0) == size,
        "of a clip against itself": sound & (different == 1),
    }
    keep = np.ones(len(size), dtype=bool)
    for reason, these in left_out.items():
        if number := (keep & these).sum():
            notes.append(f"Left out {counted(number, 'trial')} {reason}.")
        keep &= ~these
    if (faulty := keep & ~sound).any():
        own = rows[trial == faulty.argmax()].sort_index()
        found = listed(f"{clip}: {label}" for clip, label in own[["clip", "label"]].to_numpy())
        raise EarpanelError(f"{place(rows, own.index[0])}: the trial has {found}. {_RULES[kind]}")

    rows = rows[keep[trial]]
    seats = np.full((len(size), size[keep].max(initial=1)), -1)
    seat = np.arange(len(trial)) - (np.cumsum(size) - size)[trial]
    seats[trial[keep[trial]], seat[keep[trial]]] = clip[keep[trial]]
    asked = pd.DataFrame(seats).groupby(list(range(seats.shape[1]))).ngroup().to_numpy()
    return rows.assign(asked=asked[trial[keep[trial]]])


def mushra_ratings(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A numeric `label`, an `item` and a `condition`. Each rating is a `trial` of its own."""
    value = _numbers(rows, "label")
    if (outside := (value < 0) | (value > 100)).any():
        raise EarpanelError(
            f"{place(rows, rows.index[outside.argmax()])}: a MUSHRA rating is from 0 to 100, "
            f"not {value[outside][0]:g}."
        )
    if unanswered := np.isnan(value).sum():
        notes.append(f"Left out {counted(unanswered, 'row')} with no answer.")
    rows = rows.assign(label=value)[~np.isnan(value)]
    for column, part in (("item", 0), ("condition", 2)):
        named = np.array([name.rpartition("/")[part] for name in names_of(rows["clip"])], object)
        if column == "condition":
            named[["/" not in name for name in names_of(rows["clip"])]] = ""
        stated = rows[column].to_numpy(object)
        texts = pd.Series(np.where(stated == "", named[codes_of(rows["clip"])], stated), dtype=str)
        if (blank := (texts == "").to_numpy()).any():
            raise EarpanelError(
                f"{place(rows, rows.index[blank.argmax()])}: a MUSHRA rating needs an “item” and a "
                "“condition”, as columns or in a clip's name such as “song/reference”."
            )
        rows[column] = texts.map(usual_spellings(texts.value_counts().to_dict())).to_numpy()
    asked = rows.groupby(["item", "condition", "clip"], observed=True).ngroup().to_numpy()
    return rows.assign(trial=np.arange(len(rows)), asked=asked)


def _labels(rows: pd.DataFrame, kind: str) -> np.ndarray:
    """In our spelling. "" marks a clip that was passed over, or a trial that was."""
    meanings = dict.fromkeys(MISSING, "") | _ALSO[kind] | {label: label for label in _LABELS[kind]}
    for label in present(rows["label"]):
        if label.casefold() not in meanings:
            raise EarpanelError(
                f"{place(rows, (rows['label'] == label).idxmax())}: the label “{label}” is not one "
                f"of {listed(_LABELS[kind])}."
            )
    spelt = [meanings.get(label.casefold(), "") for label in names_of(rows["label"])]
    return np.array(spelt, dtype=object)[codes_of(rows["label"])]


def _numbers(rows: pd.DataFrame, column: str) -> np.ndarray:
    return to_numbers(rows[[column]].astype(object), column)
