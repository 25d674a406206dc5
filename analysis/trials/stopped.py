"""Reading votes that were gathered with adaptive stopping."""

import pandas as pd

from analysis.trials.stopping import FEWEST_VOTES
from analysis.votes.columns import as_text
from analysis.votes.filtering import COUNTED


def first_votes(frame: pd.DataFrame) -> pd.DataFrame:
    """The long table with only the votes that every clip got, whatever its raters said.

    Clips stop when raters happen to agree, which inflates agreement; these votes do not. The
    rows must be in the order in which they arrived.
    """
    rows = as_text(frame).reset_index(drop=True)
    counts = rows["purpose"].isin(COUNTED) & (rows["excluded"] == "") & (rows["label"] != "")
    place = ["question", "group", "clip"]
    ratings = rows[counts].drop_duplicates([*place, "rater"])
    early = ratings.groupby(place, observed=True).cumcount() < FEWEST_VOTES
    return frame[early.reindex(rows.index, fill_value=False).to_numpy()]
