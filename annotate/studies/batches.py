"""Working through many rows without keeping raters waiting."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import QuerySet

BATCH = 400

Item = TypeVar("Item")


def in_batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def delete_in_batches(rows: QuerySet) -> None:
    """Each batch is a transaction of its own, so the rows should already be out of sight."""
    while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=batch).delete()
