"""One label a clip from many votes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis.errors import EarpanelError, listed
from analysis.files.plain import plain
from analysis.votes.averages import means, medians
from analysis.votes.corrected_mean import corrected_means
from analysis.votes.dawid_skene import dawid_skene
from analysis.votes.majority import leaders, vote_shares, winners
from analysis.votes.result_table import ResultTable, with_interval_help
from analysis.votes.table import Votes
from analysis.votes.weighted import weighted
from analysis.votes.wording import counted

COLUMN_HELP = {
    "clip": "The clip's name.",
    "label": "The consensus; empty for a tie.",
    "probability": "The label's share of the votes (majority), or its probability (a model).",
    "votes": "The votes that count.",
    "tied": "Whether several labels have equal support.",
    "low": "The lower end of the mean's 95% interval.",
    "high": "The upper end of the mean's 95% interval.",
}

_CATEGORICAL = {"majority": vote_shares, "weighted": weighted, "dawid-skene": dawid_skene}
_MEANINGS = {
    "majority": "the one that most raters chose; its probability is its share of the votes",
    "weighted": "the likeliest, given how reliable each rater has been",
    "dawid-skene": "the likeliest under Dawid and Skene's model, whose probabilities run too high",
    "mean": "the mean of its votes",
    "median": "the median of its votes",
    "corrected-mean": "the mean of its votes, corrected for each rater's bias and noise",
}
METHODS = tuple(_MEANINGS)


@dataclass(frozen=True, eq=False)
class Consensus:
    method: str
    table: pd.DataFrame
    """`clip, label, probability, votes, tied`, and for a mean `low, high`. A scale's label is a
    number, and a tie's is missing."""
    probabilities: pd.DataFrame | None
    """Clips by options, for the methods that choose among categories: soft labels."""
    sentences: tuple[str, ...]

    def tied_between(self) -> dict[str, list[str]]:
        """The leading labels of each tied clip."""
        if self.probabilities is None:
            return {}
        tied = self.probabilities[self.table["tied"].to_numpy()]
        options = tied.columns.to_numpy()
        leading = zip(tied.index, leaders(tied.to_numpy()), strict=True)
        return {clip: options[leads].tolist() for clip, leads in leading}

    def tables(self) -> dict[str, ResultTable]:
        meaning, help = f"A clip's label is {_MEANINGS[self.method]}.", COLUMN_HELP
        table = ResultTable("Consensus", meaning, self.table, with_interval_help(help, self.table))
        return {"consensus": table}

    def summary(self) -> dict[str, Any]:
        return plain({"method": self.method, "clips": self.records(), "sentences": self.sentences})

    def records(self) -> Iterator[dict[str, Any]]:
        """The table's rows for JSON, where a tie also names the labels that it is between."""
        ties = self.tied_between()
        for row in self.table.to_dict("records"):
            yield row | {"tied_between": ties[row["clip"]]} if row["tied"] else row


def consensus(votes: Votes, *, method: str | None = None) -> Consensus:
    """By default the majority for categories, and the mean for a scale.

    On measurements (interval or ratio level), `weighted` is the corrected mean.
    """
    scale = votes.scale
    method = method or ("mean" if scale.ordered else "majority")
    if method not in METHODS:
        raise EarpanelError(f"The method “{method}” is unknown. Use one of: {', '.join(METHODS)}.")
    if method == "weighted" and scale.level in ("interval", "ratio"):
        method = "corrected-mean"
    table = pd.DataFrame(
        {"clip": votes.clips, "label": np.nan, "probability": np.nan, "votes": votes.votes_per_clip}
    ).assign(tied=False)
    probabilities = None
    if method in _CATEGORICAL:
        support = _CATEGORICAL[method](votes)
        winner = winners(support)
        table["label"] = pd.array(np.array([*scale.options, None], dtype=object)[winner], "str")
        table["probability"], table["tied"] = support.max(axis=1).round(10), winner < 0
        probabilities = pd.DataFrame(support, index=table["clip"], columns=scale.options)
    else:
        table = table.assign(**_averages(votes, method))
    return Consensus(method, table, probabilities, _sentences(votes, method, table))


def _averages(votes: Votes, method: str) -> dict[str, np.ndarray]:
    if not (votes.scale.ordered or votes.scale.numeric):
        raise EarpanelError(
            f"The labels {listed(votes.scale.options)} are unordered categories, which have no "
            f"{method.replace('-', ' ')}. Take the majority."
        )
    if method == "median":
        return {"label": medians(votes).round(10)}
    mean, margin = means(votes) if method == "mean" else corrected_means(votes)
    columns = {"label": mean, "low": mean - margin, "high": mean + margin}
    return {name: values.round(10) for name, values in columns.items()}


def _sentences(votes: Votes, method: str, table: pd.DataFrame) -> tuple[str, ...]:
    groups = f" ({'+'.join(votes.group_names)})" if votes.group_names else ""
    sentences = [
        f"{counted(len(votes.raters), 'rater')}{groups} gave {counted(len(votes), 'vote')} on "
        f"{counted(len(table), 'clip')}. A clip's label is {_MEANINGS[method]}."
    ]
    if method not in _CATEGORICAL and not votes.scale.numeric:
        options = votes.scale.options
        sentences.append(f"“{options[0]}” counts as 1, and “{options[-1]}” as {len(options)}.")
    if ties := int(table["tied"].sum()):
        sentences.append(f"The votes tie on {counted(ties, 'clip')}, left without a label.")
    return tuple(sentences)
