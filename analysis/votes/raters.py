"""How each rater votes: agreement with the others, strictness, consistency, gold answers, pace.

A flag is a reason to look, and excludes nobody.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from analysis.errors import listed
from analysis.files.plain import plain
from analysis.votes.against_others import AgainstOthers
from analysis.votes.intervals import quotient
from analysis.votes.result_table import ResultTable, with_interval_help
from analysis.votes.table import Votes
from analysis.votes.wording import counted

FLAGS = {
    "constant": "nearly always the same answer, on clips where the others' answers vary",
    "random": "answers that cannot be told from chance, and agree clearly less than is usual",
    "contrary": "answers that run against the others', as if the scale were reversed",
    "hasty": "answers in under a third of the usual time",
}
FEWEST_VOTES = 10
"""Nobody is flagged on fewer."""

_CONSTANT_SHARE = 0.95
_IMPROBABLE = 0.001
_HELP = {
    "votes": "The rater's votes that count.",
    "same_as_others": "The share of the others' votes on the same clips that are the same.",
    "repeats": "The clips that the rater heard again.",
    "consistency": "The share of repeats with the same answer as before.",
    "repeat_gap": "The mean distance between the first answer and the repeat.",
    "gold": "The rater's answers on clips whose right answer is known.",
    "gold_accuracy": "The share of those that are right.",
    "gold_gap": "Their mean distance from the right answer.",
    "seconds": "The median time for an answer.",
    "usual_label": "The rater's most frequent answer.",
    "usual_share": "That answer's share of the rater's votes.",
    "flags": "Reasons to look at this rater: "
    + "; ".join(f"{flag}, {meaning}" for flag, meaning in FLAGS.items())
    + ".",
}


@dataclass(frozen=True, eq=False)
class RaterReport:
    raters: pd.DataFrame
    """A row a rater, with the same columns for any votes; NaN is what could not be measured."""
    measure: str
    """What `agreement` is: "kappa" for categories, or "correlation" for a scale."""
    help: dict[str, str]
    flagged: dict[str, list[str]]
    sentences: tuple[str, ...]

    def tables(self) -> dict[str, ResultTable]:
        """The table without the columns that are empty for everyone."""
        unused = [name for name in ("group", "repeats", "gold") if not self.raters[name].any()]
        frame = self.raters.drop(columns=unused).dropna(axis=1, how="all")
        meaning = "Each rater beside the others who heard the same clips."
        return {
            "raters": ResultTable("Raters", meaning, frame, with_interval_help(self.help, frame))
        }

    def summary(self) -> dict[str, Any]:
        return plain(self)


def rater_report(votes: Votes) -> RaterReport:
    scale, others = votes.scale, AgainstOthers(votes)
    unknown = np.full(len(votes.raters), np.nan)
    same, agreement = (unknown, others.correlation()) if scale.ordered else others.kappa()
    leaning, leaning_help = _leaning(votes, others)
    usual, usual_votes = _usual_answers(votes)
    given = np.bincount(votes.rater)
    twice = votes.again >= 0
    gold_rater = pd.Index(votes.raters).get_indexer(votes.gold["rater"])
    gold = votes.gold[gold_rater >= 0]
    table = pd.DataFrame(
        {"rater": votes.raters, "group": votes.groups, "votes": given}
        | _with_ends("agreement", agreement)
        | {"same_as_others": same}
        | _with_ends("strictness", leaning if scale.harshest is not None else [unknown] * 3)
        | _with_ends("leaning", leaning if scale.harshest is None else [unknown] * 3)
        | _checks(
            votes,
            ("repeats", "consistency", "repeat_gap"),
            votes.rater[twice],
            votes.value[twice] - scale.values[votes.again[twice]],
        )
        | _checks(
            votes,
            ("gold", "gold_accuracy", "gold_gap"),
            gold_rater[gold_rater >= 0],
            (gold["given"] - gold["right"]).to_numpy(),
        )
        | {
            "seconds": pd.Series(votes.seconds).groupby(votes.rater).median().to_numpy(),
            "usual_label": [scale.options[code] for code in usual],
            "usual_share": usual_votes / given,
        }
    ).round(10)
    marks = _flags(table, _is_constant(votes, others, usual))
    flags = [[flag for flag in FLAGS if marks[flag][i]] for i in range(len(table))]
    table["flags"] = [", ".join(own) for own in flags]
    measure = "correlation" if scale.ordered else "kappa"
    agreement_help = (
        "The correlation of the rater's votes with the others' mean: 0 is none, 1 is full."
        if scale.ordered
        else "Kappa between the rater's votes and the others': 0 is chance, 1 is full agreement."
    )
    return RaterReport(
        raters=table,
        measure=measure,
        help=_HELP | {"agreement": agreement_help} | leaning_help,
        flagged={rater: own for rater, own in zip(votes.raters, flags, strict=True) if own},
        sentences=_sentences(table, measure, marks),
    )


def _with_ends(name: str, rows: Any) -> dict[str, np.ndarray]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), rows, strict=True))


def _leaning(votes: Votes, others: AgainstOthers) -> tuple[np.ndarray, dict[str, str]]:
    """Toward the strict end of a scale, or toward one of two labels."""
    scale, end = votes.scale, votes.scale.harshest or 0
    if scale.ordered:
        lead = others.excess(votes.value if end else -votes.value)
        meaning = f"How much nearer to “{scale.options[end]}” the rater votes than the others do"
    elif len(scale.options) == 2:
        lead = others.excess(1.0 * (votes.code == end))
        meaning = f"The rater's share of “{scale.options[end]}” less the others' share"
    else:
        return np.full((3, len(votes.raters)), np.nan), {}
    return lead, {
        "leaning" if scale.harshest is None else "strictness": f"{meaning}, on the same clips."
    }


def _usual_answers(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    options = len(votes.scale.options)
    cells, counts = np.unique(votes.rater * options + votes.code, return_counts=True)
    order = np.lexsort((-counts, cells // options))
    best = order[np.diff(cells[order] // options, prepend=-1) > 0]
    return cells[best] % options, counts[best]


def _checks(
    votes: Votes, names: tuple[str, str, str], rater: np.ndarray, gap: np.ndarray
) -> dict[str, np.ndarray]:
    """Each rater's number of checks, the share without a gap, and the mean gap."""
    count = np.bincount(rater, minlength=len(votes.raters))
    right, distance = (
        quotient(np.bincount(rater, values, len(count)), count * applies)
        for values, applies in (
            (gap == 0, not votes.scale.measured),
            (np.abs(gap), votes.scale.ordered),
        )
    )
    return dict(zip(names, (count, right, distance), strict=True))


def _is_constant(votes: Votes, others: AgainstOthers, usual: np.ndarray) -> np.ndarray:
    """Whether a rater keeps to one answer far more than the others do on the same clips."""
    options, shared = len(votes.scale.options), others.shared
    cells, counts = np.unique(votes.clip * options + votes.code, return_counts=True)
    wanted = votes.clip * options + usual[votes.rater]
    at = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
    keeps = 1.0 * (votes.code == usual[votes.rater])
    by_others = (
        counts[at] * (cells[at] == wanted) - np.bincount(votes.hearing, keeps)[votes.hearing]
    )
    expected, share = others.mean(by_others[shared] / others.others), others.mean(keeps[shared])
    count = others.count.astype(int)
    chance = bdtrc(np.rint(np.nan_to_num(share) * count) - 1, count, np.nan_to_num(expected))
    return (share >= _CONSTANT_SHARE) & (chance < _IMPROBABLE) & (share - expected >= 0.15)


def _flags(table: pd.DataFrame, constant: np.ndarray) -> dict[str, np.ndarray]:
    enough = table["votes"] >= FEWEST_VOTES
    usual, pace = (_median(table[name][enough]) for name in ("agreement", "seconds"))
    low, high = table["agreement_low"], table["agreement_high"]
    unlike = ~constant & (high < usual) & (usual > 0)
    marks = {
        "constant": constant,
        "random": unlike & (low <= 0) & (high >= 0) & (table["agreement"] < usual / 3),
        "contrary": unlike & (high < 0),
        "hasty": table["seconds"] < pace / 3,
    }
    return {flag: (enough & mark).to_numpy() for flag, mark in marks.items()}


def _median(values: pd.Series) -> float:
    return values.median() if values.notna().any() else np.nan


def _sentences(table: pd.DataFrame, measure: str, marks: dict[str, np.ndarray]) -> tuple[str, ...]:
    agreement = table["agreement"].dropna()
    sentences = [
        f"Raters' agreement with the others ({measure}, leaving their own vote out) has a median "
        f"of {agreement.median():z.2f}, and runs from {agreement.min():z.2f} to "
        f"{agreement.max():z.2f}."
        if len(agreement)
        else "Raters share too few clips, or their answers vary too little, to be compared."
    ]
    for flag, mark in marks.items():
        if mark.any():
            names = listed(table["rater"][mark])
            sentences.append(f"Flagged as {flag} ({FLAGS[flag]}): {names}.")
    if sentences[1:]:
        sentences.append(
            "A flag is a reason to look, not proof. Excluding raters for disagreeing raises the "
            "agreement by itself, so report the results both ways."
        )
    else:
        sentences.append("No rater is flagged.")
    if few := int((table["votes"] < FEWEST_VOTES).sum()):
        sentences.append(
            f"Flags need {FEWEST_VOTES} votes, which leaves {counted(few, 'rater')} unchecked."
        )
    return tuple(sentences)
