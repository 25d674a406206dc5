"""A contingency table with its statistics, and the forms in which it is shown."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from analysis.estimate import Estimate
from analysis.files.plain import plain
from analysis.votes.result_table import ResultTable


@dataclass(frozen=True)
class Leaning:
    """The direction of the disagreements. It describes these clips; `p` says if it is more."""

    toward: str
    harsh: bool
    """Whether `toward` is the label of a strict rater."""
    side: str | None
    """The side that is more often the one nearer to `toward`."""
    rows: int
    """The clips on which the rows' side is the nearer one."""
    columns: int
    units: int
    """The performers, or else clips, behind the disagreements."""
    p: float


@dataclass(frozen=True, eq=False)
class Contingency:
    rows: str
    columns: str
    labels: tuple[str, ...]
    table: np.ndarray
    """Clips by the rows' label and the columns' label. Ties, if any, come last in both."""
    clips: int
    performers: int | None
    unpaired: int
    """Clips left out because only one side labelled them."""
    ties: int
    agreement: float
    """The share of clips on the diagonal; `percent_agreement` adds its interval."""
    percent_agreement: Estimate
    cohen_kappa: Estimate
    cohen_kappa_without_ties: Estimate
    weighted_kappa: Estimate
    mcnemar_p: float | None
    bowker_p: float | None
    reasons: dict[str, str]
    """Why a p-value is None, by its name."""
    leaning: Leaning | None
    stricter: str | None
    independent: bool
    shared_raters: tuple[str, ...]
    seed: int
    by_clip: pd.DataFrame = field(repr=False)
    """`clip, row, column`: the cell that each clip is in."""
    notes: tuple[str, ...]
    sentences: tuple[str, ...] = ()

    @property
    def disputed(self) -> pd.DataFrame:
        return self.by_clip[self.by_clip["row"] != self.by_clip["column"]]

    def counts(self) -> pd.DataFrame:
        """The table with its margins."""
        return self._labelled(self._with_margins())

    def percentages(self) -> pd.DataFrame:
        """The table with its margins, in per cent of all its clips."""
        return self._labelled(100 * self._with_margins() / self.clips)

    def tables(self) -> dict[str, ResultTable]:
        sides = f"“{self.rows}” (rows) and “{self.columns}” (columns)"
        return {
            "counts": ResultTable(
                "Contingency table", f"Clips by the labels of {sides}.", self.counts()
            ),
            "percentages": ResultTable(
                "In per cent", "Each cell as a percentage of all these clips.", self.percentages()
            ),
            "disputed": ResultTable(
                "Disputed clips", f"The clips on which {sides} differ.", self.disputed
            ),
        }

    def summary(self) -> dict[str, Any]:
        """Everything, as plain JSON values."""
        held = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "by_clip"}
        totals = {
            "row_totals": self.table.sum(axis=1),
            "column_totals": self.table.sum(axis=0),
            "percentages": 100 * self.table / self.clips,
            "disputed": self.disputed,
        }
        return plain(held | totals)

    def _with_margins(self) -> np.ndarray:
        wide = np.column_stack([self.table, self.table.sum(axis=1)])
        return np.vstack([wide, wide.sum(axis=0)])

    def _labelled(self, cells: np.ndarray) -> pd.DataFrame:
        names = [
            *self.labels,
            "(all clips)" if "total" in map(str.casefold, self.labels) else "total",
        ]
        frame = pd.DataFrame(cells, columns=names)
        frame.insert(0, f"{self.rows} (rows) by {self.columns} (columns)", names)
        return frame
