"""MUSHRA: listeners are screened, and each condition gets a mean. The listener is the unit."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from analysis.errors import listed
from analysis.estimate import Estimate
from analysis.learning.significance import LEVEL, holm
from analysis.trials.findings import Findings
from analysis.trials.kinds import LOW_ANCHOR, MID_ANCHOR, REFERENCE
from analysis.votes.intervals import t_quantile
from analysis.votes.wording import counted, with_interval

NEAR_PERFECT = 90
MOST_LAPSES = 0.15
"""The share of their items on which a listener may miss the reference, or the 7 kHz anchor."""
CONTROLS = (REFERENCE, MID_ANCHOR, LOW_ANCHOR)

_MOST_COMPARED = 40


def mushra(rows: pd.DataFrame, *, screen: bool) -> Findings:
    ratings = rows[["rater", "item", "condition", "clip", "label"]].reset_index(drop=True)
    ratings = ratings.astype({"rater": str, "clip": str})
    lowered = ratings["condition"].str.casefold()
    ratings["condition"] = ratings["condition"].mask(lowered.isin(CONTROLS), lowered)
    listeners = screening(ratings)
    sentences = _screening_sentences(ratings, listeners, screen)
    if screen:
        ratings = ratings[~ratings["rater"].isin(listeners["rater"][listeners["fails_screening"]])]

    table = _means(ratings, ["condition"]).sort_values("mean", ascending=False, kind="stable")
    systems = ratings[~ratings["condition"].isin(CONTROLS)]
    details = {"Listeners": listeners, "Items": _means(ratings, ["item", "condition"])}
    if 1 < len(table) <= _MOST_COMPARED:
        details["Differences"] = _differences(ratings, table["condition"].tolist())
    scores = systems.groupby("clip", as_index=False).agg(
        score=("label", "mean"), part=("item", "min")
    )
    sentences += _leader(table, details.get("Differences"))
    return Findings(table, details, sentences, sentences[-1], scores)


def screening(ratings: pd.DataFrame) -> pd.DataFrame:
    """For each listener, the shares of their items with each lapse, and whether they fail."""
    table = ratings.groupby("rater").agg(items=("item", "nunique"))
    for name, condition, sign in (("low_reference", REFERENCE, -1), ("high_anchor", MID_ANCHOR, 1)):
        given = ratings[ratings["condition"] == condition].groupby(["rater", "item"])["label"]
        table[name] = (sign * (given.mean() - NEAR_PERFECT) > 0).groupby(level="rater").mean()
    lapses = table[["low_reference", "high_anchor"]]
    return table.assign(fails_screening=(lapses > MOST_LAPSES).any(axis=1)).reset_index()


def _means(ratings: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    each = ratings.groupby([*by, "rater"])["label"].agg(own="mean", given="size")
    table = each.groupby(level=by).agg(
        mean=("own", "mean"), error=("own", "sem"), raters=("own", "size"), ratings=("given", "sum")
    )
    margin = table.pop("error") * t_quantile(table["raters"].to_numpy() - 1.0)
    table.insert(1, "low", (table["mean"] - margin).clip(lower=0))
    table.insert(2, "high", (table["mean"] + margin).clip(upper=100))
    table.insert(3, "median", ratings.groupby(by)["label"].median())
    return table.reset_index()


def _differences(ratings: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """Paired t-tests between every two conditions, on the items where a listener rated both."""
    wide = ratings.groupby(["rater", "item", "condition"])["label"].mean().unstack()[conditions]
    parts = []
    for index, condition in enumerate(conditions[:-1]):
        gaps = wide.iloc[:, index + 1 :].rsub(wide[condition], axis=0).groupby(level="rater").mean()
        found = pd.DataFrame({"difference": gaps.mean(), "e": gaps.sem(), "raters": gaps.count()})
        parts.append(found.rename_axis("other_condition").reset_index().assign(condition=condition))
    table = pd.concat(parts, ignore_index=True).query("raters > 0")
    gap, error, raters = (table[name].to_numpy(float) for name in ("difference", "e", "raters"))
    margin = error * t_quantile(raters - 1)
    # Listeners who all give the same gap show no variance, and prove no more than a sign test.
    unanimous = np.where(np.abs(gap) > 1e-9, 2.0 ** (1 - raters), 1.0)
    p = np.where(error < 1e-9, unanimous, 2 * stdtr(raters - 1, -np.abs(gap) / (error + 1e-300)))
    table = table.assign(low=gap - margin, high=gap + margin, p=p, p_holm=holm(p))
    columns = ["condition", "other_condition", "difference", "low", "high", "raters", "p", "p_holm"]
    return table[columns]


def _screening_sentences(ratings: pd.DataFrame, listeners: pd.DataFrame, screen: bool) -> list[str]:
    failing = listeners["rater"][listeners["fails_screening"]]
    checks = {
        REFERENCE: f"the hidden reference under {NEAR_PERFECT}",
        MID_ANCHOR: f"the 7 kHz anchor over {NEAR_PERFECT}",
    }
    made = [words for name, words in checks.items() if (ratings["condition"] == name).any()]
    sentences = [
        f"{counted(len(listeners), 'listener')} rated {counted(ratings['item'].nunique(), 'item')}."
    ]
    lapse = f"put {' or '.join(made)} on more than {MOST_LAPSES:.0%} of their items"
    if len(failing):
        fate = "Screened out" if screen else "Kept, since screening is off"
        sentences.append(
            f"{fate}: {counted(len(failing), 'listener')} who {lapse} ({listed(failing)})."
        )
    elif made:
        sentences.append(f"Nobody {lapse}.")
    if absent := [name for name in checks if checks[name] not in made]:
        sentences.append(f"No condition is called {listed(absent)}, so that check was not made.")
    anchors = ratings[ratings["condition"] == MID_ANCHOR]
    missed = (anchors["label"] > NEAR_PERFECT).groupby(anchors["item"]).agg(["mean", "sum"])
    if len(weak := missed.index[(missed["mean"] > 0.25) & (missed["sum"] > 1)]):
        sentences.append(
            f"Over a quarter of listeners put the 7 kHz anchor over {NEAR_PERFECT} on "
            f"{listed(weak)}. The recording may have too little above 7 kHz for that check to be "
            "fair; compare the results without screening."
        )
    return sentences


def _leader(table: pd.DataFrame, differences: pd.DataFrame | None) -> list[str]:
    systems = table[~table["condition"].isin(CONTROLS)]
    if systems.empty:
        return [] if len(table) else ["No listener is left, so there are no means."]
    top = systems.iloc[0]
    ends = (None, None) if np.isnan(top["low"]) else (top["low"], top["high"])
    sentence = (
        f"Apart from the reference and anchors, “{top['condition']}” has the highest mean, "
        f"{with_interval(Estimate(top['mean'], *ends), '.1f')}."
    )
    if differences is not None and len(systems) > 1:
        own = differences[differences["condition"] == top["condition"]]
        beaten = own["other_condition"][(own["p_holm"] < LEVEL) & (own["low"] > 0)]
        rivals = [name for name in systems["condition"].iloc[1:] if name not in set(beaten)]
        sentence += (
            f" It is not clearly above {listed(rivals)}."
            if rivals
            else " It is clearly above each of the others."
        )
    return [sentence]
