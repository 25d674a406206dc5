"""The result files of webMUSHRA's MUSHRA and Likert pages."""

import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.reading import place

WEBMUSHRA_COLUMNS = (
    *("session_test_id", "session_uuid", "trial_id", "rating_stimulus", "rating_score"),
    *("stimuli", "stimuli_rating", "rating_time", "rating_comment"),
)


def from_webmushra(table: pd.DataFrame) -> pd.DataFrame:
    """A clip is "trial/stimulus", since every trial has its own "reference"."""
    mushra = "rating_score" in table
    stimulus = "rating_stimulus" if mushra else "stimuli"
    scales = ["rating_score"] if mushra else [n for n in table if n.startswith("stimuli_rating")]
    if not scales or stimulus not in table or "trial_id" not in table:
        raise EarpanelError(
            f"{place(table)}: of webMUSHRA's results, only those of MUSHRA and Likert pages hold "
            f"one rating a clip. This file's columns are {listed(table.columns)}."
        )
    asked = table.columns[: table.columns.get_loc("trial_id")]
    answers = table[[name for name in asked if name not in WEBMUSHRA_COLUMNS]]
    clips = (table["trial_id"] + "/" + table[stimulus]).where(table[stimulus] != "", "")
    notes = []
    if "session_uuid" in table:
        raters = table["session_uuid"]
    else:
        raters = _sessions(table[asked], clips)
        notes.append(
            f"The file names no raters. Took it for {raters.nunique():,}: a new one wherever the "
            "questionnaire's answers change or a clip comes up again."
        )
    parts = [pd.DataFrame({"clip": clips, "rater": raters, "label": table[n]}) for n in scales]
    if len(parts) > 1:
        parts = [part.assign(question=name) for part, name in zip(parts, scales, strict=True)]
    if mushra:
        parts = [part.assign(level="interval") for part in parts]
    answers = answers.drop(columns=parts[0].columns, errors="ignore")
    votes = pd.concat([part.join(answers) for part in parts])
    votes.attrs = table.attrs | {"notes": notes}
    return votes


def _sessions(questionnaire: pd.DataFrame, clips: pd.Series) -> pd.Series:
    """Each session's rows were appended together, so its end can be seen."""
    changed = (questionnaire != questionnaire.shift()).any(axis=1)
    session, names = 0, []
    heard: set[str] = set()
    for clip, new_answers in zip(clips, changed, strict=True):
        if new_answers or clip in heard:
            session, heard = session + 1, set()
        heard.add(clip)
        names.append(f"session {session}")
    return pd.Series(names, index=clips.index, dtype="str")
