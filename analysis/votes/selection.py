"""Chooses the votes that count: one question, no excluded rows, and each rater once a clip."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.reading import place
from analysis.votes.columns import as_text, codes_of, names_of, numbers_of, present
from analysis.votes.filtering import COUNTED, check_rows, one_question, without_excluded
from analysis.votes.labels import code_labels
from analysis.votes.people import gold_answers, identify_raters, performers_of
from analysis.votes.scale import LEVELS, parse_options
from analysis.votes.table import Votes, renumbered
from analysis.votes.wording import counted

DUPLICATES = ("first", "last", "all")
_UNSUITED = dict.fromkeys(["ab", "best-worst", "abx"], "comparisons. Use `earpanel rank`") | {
    "text": "free text, which has no statistics",
    "passage": "marked passages, which have no statistics",
}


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
    rows = one_question(as_text(frame), question)
    if len(kinds := present(rows["kind"])) == 1 and kinds[0] in _UNSUITED:
        raise EarpanelError(f"{place(rows)}: this question's answers are {_UNSUITED[kinds[0]]}.")
    notes = list(frame.attrs.get("notes", ()))
    if question and not present(rows["question"]):
        notes.append(f"No column names the questions, so every row is taken for “{question}”.")
    rows = without_excluded(rows, exclude, keep_excluded, notes)
    scale, code, label_notes = code_labels(
        rows,
        options=options or parse_options(_stated(rows, "options")),
        level=level or _stated_level(rows),
    )
    notes += label_notes
    if (code < 0).any():
        rows, code = rows[code >= 0], code[code >= 0]
    check_rows(rows)

    clip, clip_names = codes_of(rows["clip"]), names_of(rows["clip"])
    rater, rater_names, groups, namesakes = identify_raters(rows, notes)
    kept, second = _counted_rows(rows, clip * len(rater_names) + rater, duplicates, notes)
    performers = performers_of(rows, clips, notes)
    heard, kept_clip = renumbered(clip[kept])
    voted, kept_rater = renumbered(rater[kept])
    return Votes(
        scale=scale,
        clips=clip_names[heard],
        performers=performers[heard],
        raters=rater_names[voted],
        groups=groups[voted],
        clip=kept_clip,
        rater=kept_rater,
        code=code[kept],
        again=np.where(second < 0, -1, code[second]),
        seconds=numbers_of(rows, "seconds")[kept],
        gold=gold_answers(rows, clips, scale, (rater_names, rater), code, kept),
        namesakes=namesakes,
        notes=tuple(notes),
    ).of(group)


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


def _counted_rows(
    rows: pd.DataFrame, pair: np.ndarray, duplicates: str, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that count, sorted by clip and rater, and for each the row of its repeat, or -1."""
    repeat = (rows["purpose"] == "repeat").to_numpy()
    heard = np.flatnonzero(rows["purpose"].isin(COUNTED).to_numpy() | repeat)
    if len(heard) < len(rows):
        checks = counted(len(rows) - len(heard), "answer")
        notes.append(f"Left out {checks} to gold or training trials.")
    order = np.nan_to_num(numbers_of(rows, "order"), nan=-np.inf)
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
