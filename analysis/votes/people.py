"""Who rated and who performed, and which answers can be checked against a right one."""

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.clips import match_clips
from analysis.files.reading import place
from analysis.votes.columns import codes_of, names_of, present, text_of
from analysis.votes.names import one_spelling, with_group
from analysis.votes.scale import Scale
from analysis.votes.wording import counted


def identify_raters(
    rows: pd.DataFrame, notes: list[str]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, dict[str, str]]:
    """Each row's rater, the raters' names and groups, and the names that several groups use.

    Groups are often numbered separately, so one name in two groups is two raters: taking them
    for one would drop the votes of the second as repeats.
    """
    names, groups = names_of(rows["rater"]), names_of(rows["group"])
    if present(rows["group"]) and (blank := rows["group"] == "").any():
        raise EarpanelError(
            f"{place(rows, blank.idxmax())}: the vote names no group, though others do."
        )
    keys = codes_of(rows["rater"]) * len(groups) + codes_of(rows["group"])
    rater, found = pd.factorize(keys, sort=True)
    name, group = np.divmod(found, len(groups))
    raters, namesakes = names[name], {}
    for index in np.flatnonzero(np.bincount(name)[name] > 1):
        raters[index] = with_group(names[name[index]], groups[group[index]])
        namesakes[raters[index]] = names[name[index]]
    if namesakes:
        shared = listed(sorted(set(namesakes.values())))
        notes.append(
            f"Several groups have a rater called {shared}. All their votes count, but such groups "
            "are not taken as independent. If these are different people, give them other names."
        )
    return rater, raters, groups[group], namesakes


def performers_of(rows: pd.DataFrame, clips: pd.DataFrame | None, notes: list[str]) -> np.ndarray:
    """Each clip's performer, or "". A clip table overrules the votes' own column."""
    performers = one_spelling(_per_clip(rows, clips, "performer"))
    if clips is None:
        return performers
    voted = present(rows["clip"])
    described = [text_of(clip) for clip in clips["clip"]]
    matches = match_clips(voted, described)
    if not matches:
        raise EarpanelError(
            f"{place(clips)}: none of its clips ({listed(described, most=3)}) is among those "
            f"with votes ({listed(voted, most=3)})."
        )
    if unmatched := [clip for clip in voted if clip not in matches]:
        notes.append(
            f"{place(clips)} has no row for {counted(len(unmatched), 'clip')} with votes, which "
            f"still count: {listed(unmatched)}."
        )
    if unrated := sorted(set(described) - set(matches.values())):
        notes.append(
            f"{place(clips)} has {counted(len(unrated), 'clip')} with no votes: {listed(unrated)}."
        )
    if "performer" not in clips and "gold" not in clips:
        notes.append(f"{place(clips)} has no column “performer”.")
    return performers


def gold_answers(
    rows: pd.DataFrame,
    clips: pd.DataFrame | None,
    scale: Scale,
    raters: tuple[np.ndarray, np.ndarray],
    code: np.ndarray,
    kept: np.ndarray,
) -> pd.DataFrame:
    """The gold trials, and the votes that count, on clips whose right answer is known.

    `raters` is their names, and each row's index into those.
    """
    answers = _per_clip(rows, clips, "gold")
    values = {answer: scale.value_of(answer) for answer in set(answers) - {""}}
    if unknown := sorted(answer for answer, value in values.items() if value is None):
        raise EarpanelError(
            f"The gold answer {listed(unknown)} is not one of the options {listed(scale.options)}."
        )
    right = np.full(len(answers), np.nan)
    right[answers != ""] = [values[answer] for answer in answers[answers != ""]]
    right = right[codes_of(rows["clip"])]
    checked = (rows["purpose"] == "gold").to_numpy().copy()
    checked[kept] = True
    checked &= ~np.isnan(right)
    names, rater = raters
    given = scale.values[code[checked]]
    return pd.DataFrame({"rater": names[rater[checked]], "given": given, "right": right[checked]})


def _per_clip(rows: pd.DataFrame, clips: pd.DataFrame | None, column: str) -> np.ndarray:
    """A column that describes clips, from the votes and the clip table, as one text a clip."""
    names = names_of(rows["clip"])
    texts = np.full(len(names), "", dtype=object)
    if present(rows[column]):
        stated = rows.loc[rows[column] != "", ["clip", column]].drop_duplicates()
        if (twice := stated["clip"].duplicated()).any():
            clip = stated["clip"][twice].iloc[0]
            raise EarpanelError(
                f"{place(rows, twice.idxmax())}: clip “{clip}” has more than one {column}: "
                f"{listed(stated[column][stated['clip'] == clip])}."
            )
        texts[codes_of(stated["clip"])] = stated[column].to_numpy(dtype=object)
    if clips is not None and column in clips:
        listing = dict(zip(map(text_of, clips["clip"]), map(text_of, clips[column]), strict=True))
        matches = match_clips(names, listing)
        for index, name in enumerate(names):
            if name in matches and listing[matches[name]]:
                texts[index] = listing[matches[name]]
    return texts
