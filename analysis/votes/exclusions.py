"""The main results with and without the excluded votes, side by side."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis.files.plain import plain
from analysis.votes.consensus import consensus
from analysis.votes.registry import COEFFICIENTS, all_coefficients, inapplicable
from analysis.votes.result_table import ResultTable, estimate_columns, with_interval_help
from analysis.votes.table import SUBGROUP, Votes
from analysis.votes.wording import counted, with_interval

_HELP = {
    "without": "Without the excluded votes.",
    "with": "With the excluded votes counted.",
}


@dataclass(frozen=True, eq=False)
class ExclusionEffect:
    excluded_votes: int
    excluded_raters: tuple[str, ...]
    """The raters none of whose votes count."""
    coefficients: pd.DataFrame
    changed: pd.DataFrame
    """`group, clip, without, with`: each group's consensus, where it differs."""
    sentences: tuple[str, ...]

    def tables(self) -> dict[str, ResultTable]:
        tables = {
            "exclusions": (
                "With and without exclusions",
                "How much the agreement owes to leaving votes out.",
                self.coefficients,
            ),
            "changed": (
                "Labels that change",
                "The clips whose consensus depends on the exclusions. Empty is a tie or no vote.",
                self.changed,
            ),
        }
        return {
            name: ResultTable(title, meaning, frame, with_interval_help(_HELP, frame))
            for name, (title, meaning, frame) in tables.items()
            if self.excluded_votes or name == "exclusions"
        }

    def summary(self) -> dict[str, Any]:
        return plain(self)


def exclusion_effect(kept: Votes, everyone: Votes) -> ExclusionEffect:
    """`everyone` is the same selection as `kept`, made with `keep_excluded=True`."""
    without, with_all = all_coefficients(kept), all_coefficients(everyone)
    unfit = inapplicable(kept).keys() & inapplicable(everyone).keys()
    coefficients = pd.DataFrame(
        {"coefficient": title}
        | estimate_columns("without", without[name])
        | estimate_columns("with", with_all[name])
        for name, (title, _) in COEFFICIENTS.items()
        if name not in unfit
    )
    labels = pd.DataFrame({"without": _labels(kept), "with": _labels(everyone)})
    differ = (labels["without"] != labels["with"]) & labels.notna().any(axis=1)
    changed = labels[differ].reset_index()
    raters = tuple(everyone.raters[~_people(everyone).isin(_people(kept))])
    excluded = len(everyone) - len(kept)

    sentences = ["No vote is excluded."]
    if excluded:
        whole = f", among them all those of {counted(len(raters), 'rater')}" if raters else ""
        what = "mean" if kept.scale.ordered else "label"
        sentences = [
            f"The results leave out {counted(excluded, 'vote')}{whole}. Counting them changes the "
            f"{what} of {changed['clip'].nunique():,} of {counted(len(everyone.clips), 'clip')}"
            f"{' in at least one group' if everyone.group_names[1:] else ''}."
        ]
        alphas = without["krippendorff_alpha"], with_all["krippendorff_alpha"]
        if None not in (alphas[0].value, alphas[1].value):
            sentences.append(
                f"Krippendorff's alpha is {with_interval(alphas[0])} without them, and "
                f"{with_interval(alphas[1])} with them."
            )
    return ExclusionEffect(excluded, raters, coefficients, changed, tuple(sentences))


def _people(votes: Votes) -> pd.MultiIndex:
    """By group and written name: a rater's shown name changes once their namesake is excluded."""
    groups = [group.partition(SUBGROUP)[0] for group in votes.groups]
    return pd.MultiIndex.from_arrays([groups, votes.written_names])


def _labels(votes: Votes) -> pd.Series:
    tables = [
        consensus(votes.where((votes.groups == group)[votes.rater])).table.assign(group=group)
        for group in sorted(set(votes.groups))
    ]
    return pd.concat(tables).set_index(["group", "clip"])["label"]
