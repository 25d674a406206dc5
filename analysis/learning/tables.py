"""A report's tables, each with a sentence that says how to read it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from analysis.learning.metrics import METRIC_TITLES

MEANINGS = {
    "matrix": "Each score is on clips that the model had not heard, with its 95% interval from "
    "low to high. The rows after the models are yardsticks: always giving the usual answer, "
    "knowing only a clip's metadata, and one rater.",
    "differences": "Paired tests on the same clips and folds. The first row is the main test; in "
    "the others, p and the interval are adjusted for making three. An interval that holds 0 shows "
    "no difference, and does not show that there is none.",
    "curve": "Where the scores level off, more votes a clip no longer improve the model.",
    "reliance": "The larger the number, of either sign, the more that model leans on the "
    "descriptor. Descriptors that are alike share the credit.",
    "disagreements": "Neither model had heard these clips. The widest gaps between their "
    "probabilities, or scores, come first.",
    "results": "Each score is on clips that the model had not heard, with its 95% interval from "
    "low to high. The corrected p tests each model against the first.",
    "baselines": "What can be reached without listening, and what one person reaches. A model is "
    "of use only if it beats the first kind.",
    "confusion": "A row holds the clips with one label, and a column those with one prediction.",
    "per_class": "Precision is how often the model is right when it names the class; recall is "
    "how many clips of the class it finds.",
    "hard_clips": "An error is the share of models, or of all raters, against the clip's label; "
    "on a scale, their mean distance from it. A clip that is both mistaken and contested may be "
    "ambiguous rather than misjudged.",
    "predictions": "What the first model says of each clip without having heard it. On a scale, "
    "the reported Spearman correlation first takes away the mean label of each clip's training "
    "set, so with few performers it is higher than that of these columns.",
    "ranking": "How much each descriptor, taken alone, tells about the labels of these clips.",
    "subsets": "The score with its interval comes from choosing again without each fold, and is "
    "the one to report. The last column is taken on the clips that made the choice, and is too "
    "high.",
    "members": "With few performers, another sample would choose others.",
    "forward_selection": "Nested R² is on clips that had no part in the choice. Adjusted R² is "
    "on those that made it, and means little unless it is well above that of shuffled labels.",
    "scores": "The corrected score comes from searching again without each fold, and is the one "
    "to report. The score as picked is too high.",
    "settings": "Merit is the cross-validated score by which the search ranks settings. The best "
    "of thousands is high partly by luck.",
}

_HEADINGS = METRIC_TITLES | {
    "p": "p",
    "p_holm": "p (Holm)",
    "fold_sd": "SD over folds",
    "f_measure": "F-measure",
    "bps": "Bins a semitone",
    "nested_r_squared": "Nested R²",
    "adjusted_r_squared": "Adjusted R²",
    "shuffled_r_squared": "Adjusted R², shuffled",
}


@dataclass
class Table:
    """Rows are lists, since a database need not keep the order of a JSON object's keys."""

    name: str
    title: str
    columns: list[str]
    rows: list[list[Any]]
    meaning: str = field(init=False)
    headings: list[str] = field(init=False)
    """The columns as a page shows them."""

    def __post_init__(self) -> None:
        self.meaning = MEANINGS[self.name]
        self.headings = [_heading(column) for column in self.columns]

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=self.columns)


def table(name: str, title: str, records: Iterable[dict[str, Any]]) -> Table:
    rows = list(records)
    columns = list(dict.fromkeys(key for record in rows for key in record))
    return Table(name, title, columns, [[row.get(key) for key in columns] for row in rows])


def _heading(column: str) -> str:
    """A column with a space in it holds a user's word, which stays as it was written."""
    return column if " " in column else _HEADINGS.get(column, column.replace("_", " ").capitalize())
