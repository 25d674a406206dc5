"""Adaptive stopping: a clip is no longer offered once the consensus of a group's votes is sure.

Each process keeps the rules that it has learnt from the votes, and learns them again, outside any
transaction, when the votes have grown by a tenth or some have been excluded, imported or erased.
"""

import threading
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from analysis.trials.stopping import GROWTH, Rule, learn
from annotate.listening import places, sql
from annotate.studies.batches import in_batches
from annotate.studies.consistency import LEAST_CAP, STOPPABLE
from annotate.studies.models import Group, Question
from annotate.studies.questions import KINDS

_COUNTED_VOTES = (
    "SELECT v.question_id, t.tally_id, t.rater_id, v.label FROM listening_trial t"
    " JOIN listening_rater r ON r.id = t.rater_id"
    " JOIN listening_vote v ON v.trial_id = t.id AND v.revision = t.revision"
    " LEFT JOIN listening_import i ON i.id = t.imported_id"
    " WHERE t.has_place AND r.excluded = '' AND v.excluded = '' AND i.whole IS NOT FALSE"
    ' AND {} = %s ORDER BY t."order"'
)


@dataclass(frozen=True)
class Learnt:
    rules: dict[int, Rule]
    """By question."""
    basis: tuple[str, int]
    """The study's edition and revision."""
    answers: int


_learnt: dict[int, Learnt] = {}
_learning = threading.Lock()


def stops_early(group: Group) -> bool:
    return bool(group.study.stopping.get("adaptive")) and group.votes_per_clip >= LEAST_CAP


def reconsider(group: Group, tally_id: int) -> None:
    """After a vote on a clip, inside its transaction."""
    if not stops_early(group):
        return
    sql.rows("UPDATE studies_group SET answers = answers + 1 WHERE id = %s", group.pk)
    learnt = _learnt.get(group.pk)
    if learnt and learnt.basis[0] == group.study.edition:
        votes = _votes(group, "t.tally_id", tally_id)
        settled = all(
            rule.settled([ballot[1:] for ballot in votes[question]])
            for question, rule in learnt.rules.items()
        )
        sql.rows("UPDATE listening_tally SET settled = %s WHERE id = %s", settled, tally_id)


def keep_learning(group: Group, revision: int, answers: int) -> None:
    if not stops_early(group):
        return
    basis, learnt = (group.study.edition, revision), _learnt.get(group.pk)
    if learnt and learnt.basis == basis and answers <= learnt.answers * GROWTH:
        return
    if _learning.acquire(blocking=False):
        try:
            votes = _votes(group, "r.group_id", group.pk)
            rules = {each.pk: _learn(group, each, votes[each.pk]) for each in _deciding(group)}
            _learnt[group.pk] = Learnt(rules, basis, answers)
            _mark(group, frozenset.intersection(*(rule.settled_clips for rule in rules.values())))
        finally:
            _learning.release()


def _deciding(group: Group) -> list[Question]:
    return [each for each in group.study.asked if each.required and each.kind in STOPPABLE]


def _learn(group: Group, question: Question, votes: list[tuple[int, int, Any]]) -> Rule:
    span = KINDS[question.kind].span(question)
    options = None if span else len(question.options)
    return learn(votes, options=options, span=span, cap=group.votes_per_clip)


def _votes(group: Group, column: str, value: int) -> dict[int, list[tuple[int, int, Any]]]:
    """By question, each rater's first vote on each clip: the tally, the rater and the value."""
    readers = {
        each.pk: float if KINDS[each.kind].span(each) else each.options.index
        for each in _deciding(group)
    }
    first: dict[tuple[int, int, int], str] = {}
    for question, tally, rater, label in sql.rows(_COUNTED_VOTES.format(column), value):
        first.setdefault((question, tally, rater), label)
    votes = defaultdict(list)
    for (question, tally, rater), label in first.items():
        if question in readers:
            votes[question].append((tally, rater, readers[question](label)))
    return votes


def _mark(group: Group, settled: frozenset[Any]) -> None:
    marked = set(group.tallies.filter(settled=True).values_list("pk", flat=True))
    for now_settled, tallies in ((True, settled - marked), (False, marked - settled)):
        for batch in in_batches(list(tallies)):
            with transaction.atomic():
                # The study may have been edited while the rules were being learnt.
                if places.lock(group.pk).study.edition == group.study.edition:
                    group.tallies.filter(pk__in=batch).update(settled=now_settled)
