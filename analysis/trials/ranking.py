"""The results of one comparison question, group by group, as pages and the command show them."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.plain import plain
from analysis.trials.abx import abx
from analysis.trials.answers import select_answers
from analysis.trials.between_groups import GroupAgreement, group_agreement
from analysis.trials.choice_model import SEED
from analysis.trials.findings import Findings
from analysis.trials.kinds import AB, ABX, BEST_WORST, MUSHRA
from analysis.trials.mushra import mushra
from analysis.trials.preferences import preferences
from analysis.votes.selection import select_votes
from analysis.votes.table import Votes

COLUMN_HELP = {
    "group": "The raters' group.",
    "clip": "The clip's name.",
    "other_clip": "The clip that it was to be told apart from.",
    "score": "The clip's strength in log-odds. 0 is the average of its part.",
    "low": "The lower end of the 95% interval.",
    "high": "The upper end of the 95% interval.",
    "rank": "The clip's place in its part, from 1 for the highest score.",
    "part": "Clips that trials link together share a number. Only their scores can be compared.",
    "trials": "The trials that count.",
    "wins": "The trials in which it was chosen; a draw counts a half.",
    "best": "The trials in which it was the best.",
    "worst": "The trials in which it was the worst.",
    "best_minus_worst": "Times best less times worst, over its trials: from -1 to 1.",
    "raters": "The raters who count.",
    "correct": "The trials in which X was identified.",
    "share": "The share of trials, with every rater weighing the same.",
    "p": "For ABX, the exact one-sided p-value against guessing; for MUSHRA, a paired t-test's.",
    "p_holm": "The p-value, adjusted by Holm's method for the group's other rows.",
    "told_apart": "Whether p_holm is under 0.05 and the whole interval is above a half.",
    "condition": "What was done to the recording.",
    "mean": "The mean of the listeners' own means, from 0 to 100.",
    "median": "The median of all its ratings.",
    "ratings": "The ratings that count.",
}

_GAP = (
    "0 is the average clip, and a clip that is 1 above another is preferred to it 73% of the time."
)
_MEANINGS = {
    AB: f"These are Bradley-Terry scores: {_GAP}",
    BEST_WORST: f"The scores come from a logit model of the best and worst choices: {_GAP}",
    ABX: "Guessing identifies X half the time. Where several raters heard a pair, its test counts "
    "raters, not trials.",
    MUSHRA: "The intervals show how the means would vary with other listeners on the same items.",
}
_MOST_GROUPS_COMPARED = 12


@dataclass(frozen=True, eq=False)
class Ranking:
    kind: str
    table: pd.DataFrame
    """A row for each group ("" if there are none) and clip, pair (ABX) or condition (MUSHRA)."""
    details: dict[str, pd.DataFrame]
    agreement: tuple[GroupAgreement, ...]
    sentences: tuple[str, ...]
    finding: tuple[str, ...]
    """Those of the sentences that answer the question."""
    notes: tuple[str, ...]
    scores: pd.DataFrame | None
    """`group, clip, score, part, performer`. MUSHRA's leave out the reference and anchors."""

    def summary(self) -> dict[str, Any]:
        details = {title.lower().replace(" ", "_"): table for title, table in self.details.items()}
        return plain(
            {"kind": self.kind, "results": self.table, **details, "agreement": self.agreement}
            | {"sentences": self.sentences, "notes": self.notes, "seed": SEED}
        )

    def score_votes(self) -> pd.DataFrame:
        """The scores as votes in long form, one a clip and group, to be a model's labels."""
        if self.scores is None:
            raise EarpanelError("ABX trials give clips no scores, so they cannot be labels.")
        if self.scores.empty:
            raise EarpanelError("No clip has a score that could be a label.")
        votes = self.scores.rename(columns={"score": "label"})
        votes = votes.assign(rater=(votes["group"] + " scores").str.strip(), level="interval")
        return votes[["clip", "rater", "group", "label", "performer", "level"]]

    def as_votes(self) -> Votes:
        """`score_votes`, as `analysis.experiments` takes them."""
        votes = self.score_votes()
        assert self.scores is not None
        if self.kind != MUSHRA and self.scores["part"].max() > 1:
            votes.attrs["notes"] = [
                "The design is not connected, so each label says only how a clip stands among "
                "those of its part."
            ]
        return select_votes(votes)


def rank(
    frame: pd.DataFrame,
    *,
    question: str | None = None,
    group: str | None = None,
    kind: str | None = None,
    duplicates: str = "first",
    clips: pd.DataFrame | None = None,
    exclude: Collection[str] = (),
    keep_excluded: bool = False,
    split_by: pd.Series | None = None,
    screen: bool = True,
) -> Ranking:
    """Analyses each group apart, or only the group, rater or pool that `group` names.

    The options are those of `select_votes`. `kind` defaults to what the table says or its labels
    show, `split_by` is a questionnaire answer by rater, and `screen` is MUSHRA's post-screening.
    """
    answers = select_answers(
        frame,
        question=question,
        group=group,
        kind=kind,
        duplicates=duplicates,
        clips=clips,
        exclude=exclude,
        keep_excluded=keep_excluded,
        split_by=split_by,
    )
    kind = answers.kind
    found = {name: _analyse(rows, kind, screen) for name, rows in answers.by_group.items()}
    scored = {name: each.scores for name, each in found.items() if each.scores is not None}
    agreement = tuple(
        group_agreement(
            (a, b), scored[a], scored[b], answers.performers, within_parts=kind != MUSHRA
        )
        for a, b in combinations(scored if len(scored) <= _MOST_GROUPS_COMPARED else (), 2)
    )
    sentences, finding = [_MEANINGS[kind]], []
    for name, each in found.items():
        whose = f"{name}: " if len(found) > 1 else ""
        sentences += [whose + text for text in each.sentences]
        finding.append(whose + each.finding)
    titles = dict.fromkeys(title for each in found.values() for title in each.details)
    scores = _stacked(scored) if scored else None
    if scores is not None:
        scores["performer"] = scores["clip"].map(answers.performers)
    return Ranking(
        kind=kind,
        table=_stacked({name: each.table for name, each in found.items()}),
        details={
            title: _stacked({n: f.details[title] for n, f in found.items() if title in f.details})
            for title in titles
        },
        agreement=agreement,
        sentences=(*sentences, *(pair.sentence for pair in agreement)),
        finding=(*finding, *(pair.sentence for pair in agreement)),
        notes=tuple(answers.notes),
        scores=scores,
    )


def _analyse(rows: pd.DataFrame, kind: str, screen: bool) -> Findings:
    if kind == MUSHRA:
        return mushra(rows, screen=screen)
    return abx(rows) if kind == ABX else preferences(rows, kind)


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["group"]).reset_index(level=0).reset_index(drop=True)
