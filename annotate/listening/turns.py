"""One request of one rater: a transaction in which nobody else changes their group."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from django.db import connection, transaction

from annotate.listening import sql, stopping
from annotate.listening.models import Rater
from annotate.studies.models import Group


@contextmanager
def turn(known: Rater) -> Iterator[Rater]:
    """The rater as they now are. Whatever is assigned to their fields is saved at the end."""
    with transaction.atomic():
        # SQLite has one lock for all writers, which the transaction took as it began.
        if connection.features.has_select_for_update:
            sql.rows("SELECT id FROM studies_group WHERE id = %s FOR UPDATE", known.group_id)
        ((rater, (state, edition, revision, answers)),) = sql.select(
            Rater,
            "r",
            "s.state, s.edition, s.revision, g.answers"
            " FROM listening_rater r JOIN studies_group g ON g.id = r.group_id"
            " JOIN studies_study s ON s.id = g.study_id WHERE r.id = %s",
            known.pk,
        )
        before = dict(vars(rater))
        rater.group = _defined_group(rater.group_id, edition, state)
        yield rater
        sql.update(rater, [name for name, value in before.items() if vars(rater)[name] != value])
    stopping.keep_learning(rater.group, revision, answers)


@lru_cache(maxsize=256)
def _defined_group(group_id: int, edition: str, state: str) -> Group:
    """Shared by all requests until the study is edited, so nothing may assign to it."""
    group = Group.objects.select_related("study").get(pk=group_id)
    group.study.state = state
    return group
