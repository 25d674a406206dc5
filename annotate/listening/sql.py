"""Plain SQL for the dozen statements of a vote, which the ORM would take longer to compose than
the database takes to run. Each statement must suit both SQLite and PostgreSQL.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def rows(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    adapt = database.ops.adapt_datetimefield_value
    with database.cursor() as cursor:
        cursor.execute(statement, [adapt(v) if isinstance(v, datetime) else v for v in values])
        return cursor.fetchall() if cursor.description else []


def select(model: type[Row], alias: str, rest: str, *values: Any) -> list[tuple[Row, list[Any]]]:
    """`SELECT alias.*, rest` as instances of `model`, each with the columns that follow its own."""
    database = connections[DEFAULT_DB_ALIAS]
    names, columns, converters = _layout(model, alias)
    found = []
    for row in map(list, rows(f"SELECT {columns}, {rest}", *values)):
        for index, column, convert in converters:
            row[index] = convert(row[index], column, database)
        found.append((model.from_db(database.alias, names, row[: len(names)]), row[len(names) :]))
    return found


@cache
def _layout(model: type[Model], alias: str) -> tuple[list[str], str, list[tuple[int, Any, Any]]]:
    database, fields = connections[DEFAULT_DB_ALIAS], model._meta.concrete_fields
    converters = [
        (index, column, convert)
        for index, column in enumerate(field.get_col(alias) for field in fields)
        for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
    ]
    columns = ", ".join(f'{alias}."{field.column}"' for field in fields)
    return [field.attname for field in fields], columns, converters


def insert(new: Sequence[Row]) -> None:
    """A row that is inserted alone learns its id. One that is already there is left as it is."""
    if not new:
        return
    meta = new[0]._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    blanks = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(new))
    ids = rows(
        f"INSERT INTO {meta.db_table} ({columns}) VALUES {blanks}"
        " ON CONFLICT DO NOTHING RETURNING id",
        *(value for row in new for value in _prepared(row, fields)),
    )
    if len(new) == len(ids) == 1:
        new[0].pk, new[0]._state.adding = ids[0][0], False


def update(row: Model, names: Collection[str]) -> None:
    if fields := [field for field in row._meta.concrete_fields if field.attname in names]:
        settings = ", ".join(f'"{field.column}" = %s' for field in fields)
        statement = f"UPDATE {row._meta.db_table} SET {settings} WHERE id = %s"
        rows(statement, *_prepared(row, fields), row.pk)


def change(row: Model, **values: Any) -> None:
    vars(row).update(values)
    update(row, values)


def _prepared(row: Model, fields: list[Field]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields]
