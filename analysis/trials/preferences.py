"""A score for each clip from A/B or best-worst trials."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from analysis.estimate import Estimate
from analysis.trials.choice_model import Choices, fit
from analysis.trials.findings import Findings
from analysis.trials.kinds import AB, BEST, CHOSEN, SAME, WORST
from analysis.trials.shares import shares_of
from analysis.votes.columns import codes_of, names_of
from analysis.votes.table import renumbered
from analysis.votes.wording import counted, with_interval

_DIGITS = 6  # the fit is no finer, and equal clips must share a rank


def preferences(rows: pd.DataFrame, kind: str) -> Findings:
    heard, clip = renumbered(codes_of(rows["clip"]))
    trial, label = renumbered(rows["trial"].to_numpy())[1], rows["label"].to_numpy()
    best, worst = np.isin(label, [CHOSEN, BEST]) + (label == SAME) / 2, label == WORST
    # The worst is a second choice, among the clips that were not the best.
    rest = np.flatnonzero((best == 0) & (kind != AB))
    entries = np.concatenate([np.arange(len(rows)), rest])
    found = fit(
        Choices(
            choice=np.concatenate([trial, trial[rest] + trial.max() + 1]),
            clip=clip[entries],
            rater=codes_of(rows["rater"])[entries],
            picked=np.concatenate([best, worst[rest]]),
            sign=np.repeat([1.0, -1.0], [len(rows), len(rest)]),
        )
    )
    margin, trials = ndtri(0.975) * found.standard_error, np.bincount(clip)
    table = pd.DataFrame(
        {
            "clip": names_of(rows["clip"])[heard],
            "score": found.score.round(_DIGITS) + 0.0,
            "low": (found.score - margin).round(_DIGITS),
            "high": (found.score + margin).round(_DIGITS),
            "rank": 0,
            "part": found.part + 1,
            "trials": trials,
        }
    )
    table["rank"] = table.groupby("part")["score"].rank("min", ascending=False).astype(int)
    if kind == AB:
        table["wins"] = np.bincount(clip, best)
    else:
        table["best"], table["worst"] = (np.bincount(clip, x).astype(int) for x in (best, worst))
        table["best_minus_worst"] = (table["best"] - table["worst"]) / trials
    table = table.sort_values(["part", "rank"], kind="stable", ignore_index=True)

    raters = rows["rater"].nunique()
    sentences = [
        f"{counted(raters, 'rater')} answered {counted(trial.max() + 1, 'trial')} on "
        f"{counted(len(table), 'clip')}."
        + (" The intervals describe this rater, not raters in general." if raters == 1 else ""),
        *_standing(table),
    ]
    position, bias = _position_bias(rows, kind)
    return Findings(
        table, position, sentences + bias, sentences[1], table[["clip", "score", "part"]]
    )


def _standing(table: pd.DataFrame) -> list[str]:
    clear = (table["low"] > 0).sum(), (table["high"] < 0).sum()
    spread = (
        f"Of the {len(table):,} intervals, {clear[0]:,} {'lies' if clear[0] == 1 else 'lie'} "
        f"wholly above the average and {clear[1]:,} below it; up to 1 in 20 would by chance."
    )
    if (parts := table["part"].max()) > 1:
        return [
            f"The design is not connected: the clips fall into {parts:,} parts that no trial "
            "links. A score can be compared only with others of its part.",
            spread,
        ]
    top = table.iloc[0]
    rivals = int((table["high"].iloc[1:] >= top["low"]).sum())
    verdict = (
        f"Its interval overlaps that of {counted(rivals, 'other clip')}, so the lead is uncertain."
        if rivals
        else "Its interval lies above that of every other clip."
    )
    score = with_interval(Estimate(top["score"], top["low"], top["high"]))
    highest = "shares" if (table["rank"] == 1).sum() > 1 else "has"
    return [f"“{top['clip']}” {highest} the highest score, {score}. {verdict}", spread]


def _position_bias(rows: pd.DataFrame, kind: str) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """How often the first clip was the one picked."""
    rows = rows.reset_index(drop=True)
    rows["start"] = rows.groupby("trial")["position"].transform("min")
    picked = rows[rows["label"].isin([CHOSEN, BEST]) & rows["position"].notna()]
    if picked.empty:
        return {}, []
    first, sizes = picked["position"] == picked["start"], picked["shown"]
    found = shares_of(first, by=[pd.Series(0, first.index)], rater=picked["rater"])
    table = found[["trials", "share", "low", "high"]].assign(expected=(1 / sizes).mean())
    _, share, low, high, expected = table.iloc[0]
    sentence = (
        f"The first clip was {'chosen' if kind == AB else 'called the best'} in "
        f"{with_interval(Estimate(share, low, high), '.0%')} of trials"
    )
    if low <= expected <= high:
        sentence += f", which fits the {expected:.0%} expected if position does not matter."
    else:
        sentence += (
            f", not the {expected:.0%} expected. Where positions were drawn at random, such a "
            "leaning blurs the scores but favours no clip; otherwise it may."
        )
    return {"First position": table}, [sentence]
