"""Working through many rows without keeping raters waiting."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

BATCH = 400
BLOCK_ROWS = 500

Item = TypeVar("Item")


def in_batches(items: Sequence[Item], size: int = BATCH) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def in_blocks(rows: QuerySet[Any, Any]) -> Iterator[list[tuple[Any, ...]]]:
    """A `values_list` of plain numbers and text, as its columns, a block of rows at a time.

    It is one query, so all the blocks show the database at one moment.
    """
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while block := cursor.fetchmany(BLOCK_ROWS):
            yield list(zip(*block, strict=True))


def insert_columns(model: type[Model], columns: Mapping[str, Sequence[Any]], **same: Any) -> None:
    """`bulk_create` for plain numbers and text, at a tenth of its cost, since no instance is made.

    Every row has the values in `same`, and the defaults of the remaining fields.
    """
    example, quote = model(**same), connection.ops.quote_name
    rest: dict[Any, Any] = {
        field.column: field.get_db_prep_save(field.pre_save(example, True), connection)
        for field in model._meta.concrete_fields
        if not (field.primary_key or field.column in columns)
    }
    rest = {name: value for name, value in rest.items() if value is not None}
    names, tail = [*columns, *rest], tuple(rest.values())
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({', '.join(map(quote, names))})"
            f" VALUES ({', '.join(['%s'] * len(names))})",
            [row + tail for row in zip(*columns.values(), strict=True)],
        )


def delete_in_batches(rows: QuerySet) -> None:
    """Each batch is a transaction of its own, so the rows should already be out of sight."""
    while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=batch).delete()
