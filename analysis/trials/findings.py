"""What the analysis of one group's trials gives, whatever their kind."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Findings:
    table: pd.DataFrame
    details: dict[str, pd.DataFrame]
    """Further tables, by title."""
    sentences: list[str]
    finding: str
    """The one of them that answers the question."""
    scores: pd.DataFrame | None = None
    """`clip, score, part`, where the trials put clips on a scale."""
