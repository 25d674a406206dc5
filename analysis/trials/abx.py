"""Whether raters can tell two clips apart."""

import pandas as pd

from analysis.estimate import Estimate
from analysis.learning.significance import LEVEL, holm
from analysis.trials.findings import Findings
from analysis.trials.kinds import CHOSEN, X
from analysis.trials.shares import shares_of
from analysis.votes.columns import codes_of, names_of
from analysis.votes.wording import counted, p_text, with_interval


def abx(rows: pd.DataFrame) -> Findings:
    clip, label = codes_of(rows["clip"]).reshape(-1, 3), rows["label"].to_numpy().reshape(-1, 3)
    hits = pd.Series(clip[label == CHOSEN] == clip[label == X])
    names = names_of(rows["clip"])
    pair = [
        pd.Series(pd.Categorical.from_codes(ends, names), name=name)
        for name, ends in (("clip", clip.min(axis=1)), ("other_clip", clip.max(axis=1)))
    ]
    rater = rows["rater"].iloc[::3].reset_index(drop=True)
    pairs = _tested(hits, pair, rater)
    raters = _tested(hits, [rater], rater).drop(columns="raters")
    details = {"Raters": raters}
    if 1 < len(pairs) < len(hits) and pairs["trials"].sum() > pairs["raters"].sum():
        details["Raters by pair"] = _tested(hits, [*pair, rater], rater).drop(columns="raters")
    sentences = _sentences(pairs, raters)
    return Findings(pairs, details, sentences, sentences[1])


def _tested(hits: pd.Series, by: list[pd.Series], rater: pd.Series) -> pd.DataFrame:
    table = shares_of(hits, by=by, rater=rater).reset_index()
    table["p_holm"] = holm(table["p"].to_numpy())
    table["told_apart"] = (table["p_holm"] < LEVEL) & (table["low"] > 0.5)
    return table.astype({column.name: str for column in by})


def _sentences(pairs: pd.DataFrame, raters: pd.DataFrame) -> list[str]:
    sentences = [
        f"{counted(len(raters), 'rater')} answered {counted(raters['trials'].sum(), 'trial')} on "
        f"{counted(len(pairs), 'pair')}."
    ]
    if len(pairs) == 1:
        pair = pairs.iloc[0]
        share = with_interval(Estimate(pair["share"], pair["low"], pair["high"]), ".0%")
        verdict = "shows" if pair["told_apart"] else "does not show"
        who = "this rater" if len(raters) == 1 else "raters in general"
        sentences.append(
            f"X was identified in {share} of trials, {p_text(pair['p'])}, which {verdict} that "
            f"{who} can tell the clips apart."
        )
    else:
        told = pairs[pairs["told_apart"]]
        alone = int((told["raters"] == 1).sum()) if len(raters) > 1 else 0
        sentences.append(
            f"{len(told):,} of the {len(pairs):,} pairs {'was' if len(told) == 1 else 'were'} told "
            "apart, allowing for the number of pairs tested."
            + (f" For {alone:,} of them, that rests on one rater." if alone else "")
        )
    if len(raters) > 1:
        sentences.append(
            f"Taken one by one, {raters['told_apart'].sum():,} of the {len(raters):,} raters "
            "clearly did better than guessing."
        )
    if not pairs["told_apart"].all():
        sentences.append(
            "A pair that was not told apart may still differ audibly: its interval shows by how "
            "much."
        )
    return sentences
