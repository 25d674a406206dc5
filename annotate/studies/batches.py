"""Working through many rows without keeping raters waiting."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

BATCH = 400
BLOCK_ROWS = 2000

Item = TypeVar("Item")


def in_batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def in_blocks(rows: QuerySet[Any, Any]) -> Iterator[list[tuple[Any, ...]]]:
    """A `values_list` of plain numbers and text, as its columns, a block of rows at a time.

    It is one query, so all the blocks show the database at one moment.
    """
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while block := cursor.fetchmany(BLOCK_ROWS):
            yield list(zip(*block, strict=True))


def delete_in_batches(rows: QuerySet) -> None:
    """Each batch is a transaction of its own, so the rows should already be out of sight."""
    while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=batch).delete()
