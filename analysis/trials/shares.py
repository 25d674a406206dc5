"""Shares of yes-or-no trials, where the trials of one rater are not independent."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc, betaincinv, ndtri

from analysis.votes.intervals import t_quantile


def shares_of(hits: pd.Series, *, by: list[pd.Series], rater: pd.Series) -> pd.DataFrame:
    """For each value of `by`: `raters, trials, correct, share, low, high, p`.

    Raters weigh equally. One rater's trials, or one trial from each rater, get Clopper and
    Pearson's interval and the exact binomial test against a half, one-sided. Otherwise the test
    counts raters above and below a half, and the interval takes the number of trials that the
    spread between raters is worth (Korn and Graubard's adjustment).
    """
    each = hits.groupby([*by, rater.rename("who")], observed=True).agg(["size", "sum", "mean"])
    each = each.assign(above=each["mean"] > 0.5, below=each["mean"] < 0.5)
    table = each.groupby(level=list(range(len(by))), observed=True).agg(
        raters=("size", "size"),
        trials=("size", "sum"),
        correct=("sum", "sum"),
        share=("mean", "mean"),
        spread=("mean", "var"),
        above=("above", "sum"),
        below=("below", "sum"),
    )
    raters, trials, correct, share, spread, above, below = table.to_numpy(float).T
    alone = raters == 1
    with np.errstate(divide="ignore", invalid="ignore"):
        worth = raters * share * (1 - share) / spread
        worth = np.minimum(worth, trials) * (ndtri(0.975) / t_quantile(raters - 1)) ** 2
    size = np.where(alone, trials, np.fmax(worth, raters))
    yes, no = share * size, (1 - share) * size
    wins, tries = np.where(alone, correct, above), np.where(alone, trials, above + below)
    return table.drop(columns=["spread", "above", "below"]).assign(
        low=np.where(yes > 0, betaincinv(yes, no + 1, 0.025), 0.0),
        high=np.where(no > 0, betaincinv(yes + 1, no, 0.975), 1.0),
        p=np.where(wins > 0, bdtrc(wins - 1, tries.astype(int), 0.5), 1.0),
    )
