"""Agreement taken apart: by category, within each group, and between groups."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.estimate import Estimate
from analysis.votes.coefficients import fleiss_kappa
from analysis.votes.contingency import MOST_CLASSES, contingency
from analysis.votes.intervals import jackknife, leaving_out, quotient
from analysis.votes.result_table import estimate_columns
from analysis.votes.scale import make_scale
from analysis.votes.table import Votes

MOST_GROUPS_COMPARED = 8


def by_category(votes: Votes) -> pd.DataFrame:
    """Each option against all the others, whether or not anyone chose it."""
    options = votes.scale.options
    if votes.scale.continuous or len(options) > MOST_CLASSES:
        return pd.DataFrame()
    two = make_scale(["other", "this"])
    rows = []
    for code, option in enumerate(options):
        chosen = votes.code == code
        kappa: Estimate = fleiss_kappa(replace(votes, scale=two, code=chosen.astype(np.intp)))
        rows.append(
            {"label": option, "votes": int(chosen.sum()), "share": chosen.mean()}
            | estimate_columns("specific_agreement", _specific_agreement(votes, chosen))
            | estimate_columns("fleiss_kappa", kappa)
        )
    return pd.DataFrame(rows)


def between_groups(votes: Votes) -> pd.DataFrame:
    """Each pair of groups that share clips, by their consensus, as in a contingency table."""
    names, scale = votes.group_names, votes.scale
    too_fine = not scale.measured and len(scale.options) >= MOST_CLASSES
    if len(names) > MOST_GROUPS_COMPARED or too_fine:
        return pd.DataFrame()
    heard = {name: np.unique(votes.clip[votes.members(name)[votes.rater]]) for name in names}
    kappa = "weighted_kappa" if scale.ordered else "cohen_kappa"
    rows = []
    for one, other in combinations(names, 2):
        if np.isin(heard[one], heard[other]).any():
            table = contingency(votes, rows=one, columns=other)
            rows.append(
                {"group": one, "other": other, "clips": table.clips}
                | estimate_columns("percent_agreement", table.percent_agreement)
                | estimate_columns(kappa, getattr(table, kappa))
            )
    return pd.DataFrame(rows)


def _specific_agreement(votes: Votes, chosen: np.ndarray) -> Estimate:
    """How often another vote on the clip is this option, given that one is."""
    count, size = np.bincount(votes.clip, chosen), votes.votes_per_clip
    same, asked = count * (count - 1) / np.maximum(size - 1, 1), count * (size > 1)
    if not asked.any():
        return Estimate(None, reason="Nobody chose it on a clip with two votes.")
    unit = np.unique(votes.units[asked > 0], return_inverse=True)[1]
    shares = quotient(*(leaving_out(np.bincount(unit, x[asked > 0])) for x in (same, asked)))
    return jackknife(shares, undefined="", floor=0, chance=1)
