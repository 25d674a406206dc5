"""What a model listens to when nobody has chosen: intonation says nothing of rhythm or tone."""

import re
from typing import TYPE_CHECKING

from analysis.descriptors.catalogue import catalogue
from analysis.errors import EarpanelError

if TYPE_CHECKING:
    import pandas as pd

_RHYTHM_WORDS = {"rhythm", "rhythmic", "timing"}
_PITCH_WORDS = {"intonation", "note", "notes", "pitch", "tuning"}
_TONE_WORDS = {"tone", "timbre"}
_RHYTHM_AGAINST_SCORE = ["score_rhythm_error", "score_shortest_note", "S1", "S15", "S22"]
_RHYTHM_UNAIDED = ["N19", "N20", "N21", "N22", "N23", "N24"]
_NEARLY_ALL = 0.9


def usual_descriptors(question_name: str, table: "pd.DataFrame") -> tuple[str, ...]:
    """Empty for the default recipe's own choice."""
    words = set(re.findall(r"[a-z]+", question_name.casefold()))
    if words & _PITCH_WORDS:
        return ()

    def measured(names: list[str]) -> int:
        return int(table.reindex(columns=names).notna().any(axis="columns").sum())

    if words & _TONE_WORDS:
        if not measured([entry.name for entry in catalogue(["timbre"])]):
            raise EarpanelError(
                "Tone can be measured only in audio with pitch in it, which these clips lack. "
                "To learn this question anyway, name descriptors in an experiment's settings."
            )
        return ("timbre",)
    if words & _RHYTHM_WORDS:
        scored = measured(_RHYTHM_AGAINST_SCORE)
        has_scores = scored and scored >= _NEARLY_ALL * measured(_RHYTHM_UNAIDED)
        return tuple(_RHYTHM_AGAINST_SCORE if has_scores else _RHYTHM_UNAIDED)
    return ()
