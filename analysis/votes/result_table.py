"""One table of a result, with the words that a page or a terminal puts around it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

import pandas as pd

from analysis.estimate import Estimate


@dataclass(frozen=True, eq=False)
class ResultTable:
    title: str
    meaning: str
    frame: pd.DataFrame
    help: dict[str, str] = field(default_factory=dict)
    """A sentence for each column that needs one."""


class Result(Protocol):
    """What every finding offers to pages and commands."""

    @property
    def sentences(self) -> tuple[str, ...]: ...

    def tables(self) -> dict[str, ResultTable]: ...

    def summary(self) -> dict[str, Any]: ...


def estimate_columns(name: str, estimate: Estimate) -> dict[str, Any]:
    """An estimate as the cells `name`, `name_low` and `name_high` of a row."""
    cells = asdict(estimate)
    columns = {name: cells["value"], f"{name}_low": cells["low"], f"{name}_high": cells["high"]}
    return {column: float("nan") if cell is None else cell for column, cell in columns.items()}


def with_interval_help(help: dict[str, str], frame: pd.DataFrame) -> dict[str, str]:
    """The sentences for this frame's columns, and for the ends of their intervals."""
    ends = {
        f"{name}_{end}": f"The {word} end of the 95% interval of {name}."
        for name in help
        for end, word in (("low", "lower"), ("high", "upper"))
    }
    return {name: (ends | help)[name] for name in frame.columns if name in ends | help}
