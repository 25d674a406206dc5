"""The votes on one question, selected as a viewpoint asks. Findings and models start here."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from analysis.errors import EarpanelError
from analysis.trials.ranking import Ranking, rank
from analysis.trials.stopped import first_votes
from analysis.votes.regrouping import cut_scale, split_raters
from analysis.votes.selection import select_votes
from analysis.votes.table import SUBGROUP, Votes
from annotate.listening.models import Rater
from annotate.listening.rater_table import rater_columns, rater_rows
from annotate.listening.table import topics_of, vote_table
from annotate.results.viewpoint import Viewpoint
from annotate.studies.models import Group, Question
from annotate.studies.questions import KINDS

NO_VOTES = "Nobody has answered this question yet."


@dataclass
class Evidence:
    question: Question
    viewpoint: Viewpoint

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = vote_table([self.question])
        if frame.empty:
            raise EarpanelError(NO_VOTES)
        return frame

    @cached_property
    def excluded_raters(self) -> dict[str, str]:
        raters = Rater.objects.filter(group__study=self.question.study_id).exclude(excluded="")
        return dict(raters.values_list("name", "excluded"))

    @cached_property
    def forgiven(self) -> pd.DataFrame:
        """As if no rater were excluded. Votes that are out for their own reason stay out."""
        reason = self.frame["excluded"]
        return self.frame.assign(
            excluded=reason.where(reason != self.frame["rater"].map(self.excluded_raters), "")
        )

    @property
    def counted(self) -> pd.DataFrame:
        return self.forgiven if self.viewpoint.everyone else self.frame

    @cached_property
    def votes(self) -> Votes:
        if KINDS[self.question.kind].compares:
            return self.ranking.as_votes()
        return self.select(self.counted)

    @property
    def stopped_early(self) -> bool:
        return self.question.study.stopped_early

    @cached_property
    def unstopped_votes(self) -> Votes:
        """Adaptive stopping stops a clip when its votes agree, which would inflate agreement."""
        if not self.stopped_early:
            return self.votes
        repeats = self.counted[self.counted["purpose"] == "repeat"]
        return self.select(pd.concat([first_votes(self.counted), repeats]))

    @cached_property
    def ranking(self) -> Ranking:
        screen = self.question.study.comparison.get("post_screening", True)
        return rank(
            self.counted,
            screen=screen and not self.viewpoint.everyone,
            split_by=self._answers if self.viewpoint.split else None,
        )

    @cached_property
    def sides(self) -> tuple[str, str] | None:
        rows, columns = self._usual_sides() or ("", "")
        chosen = self.viewpoint.rows or rows, self.viewpoint.columns or columns
        return chosen if all(chosen) else None

    def _usual_sides(self) -> tuple[str, str] | None:
        """Of the groups that have votes: the experts, and all the others together."""
        names = self.votes.group_names
        voting = {name.partition(SUBGROUP)[0] for name in names}
        groups = [group for group in self.question.study.groups.all() if group.name in voting]
        if len(groups) < 2:
            return (names[0], names[1]) if len(names) > 1 else None
        called_experts = {name.partition(SUBGROUP)[0] for name in self.votes.expert_groups}
        candidates = (
            [group for group in groups if group.name in called_experts],
            [group for group in groups if group.access == Group.Access.INVITE],
            groups[:1],
        )
        experts = next(each for each in candidates if 0 < len(each) < len(groups))
        others = [group for group in groups if group not in experts]
        return "+".join(g.name for g in experts), "+".join(g.name for g in others)

    def select(self, frame: pd.DataFrame) -> Votes:
        view = self.viewpoint
        votes = select_votes(frame, question=view.topic or topics_of(self.question)[0])
        if view.cut:
            votes = cut_scale(votes, view.cut)
        return split_raters(votes, self._answers) if view.split else votes

    @cached_property
    def _answers(self) -> pd.Series:
        study, column = self.question.study, self.viewpoint.split
        if column not in rater_columns(study):
            raise EarpanelError(f"Raters were not asked “{column}”.")
        return pd.Series({row["rater"]: row.get(column) for row in rater_rows(study)}).dropna()
