"""Settings that hold others: a section, and a list of sections."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict
from rest_framework.fields import empty

from annotate.workspace.editor.controls import Control, Node

NEW_ROW = "__new__"
"""Stands for a row's key in the blank row, which the page copies when one is added."""


@dataclass(kw_only=True)
class Fieldset(Node):
    children: dict[str, Node]
    template = "workspace/editor/fieldset.html"

    @property
    def shown(self) -> list[Node]:
        return [child for child in self.children.values() if not child.folded]

    @property
    def more(self) -> list[Node]:
        return [child for child in self.children.values() if child.folded]

    @property
    def unfolded(self) -> bool:
        return any(child.stands_out for child in self.more)

    @property
    def stands_out(self) -> bool:
        return bool(self.errors) or any(child.stands_out for child in self.children.values())

    def fill(self, value: Any) -> None:
        for key, child in self.children.items():
            child.fill(value.get(key, empty) if isinstance(value, Mapping) else empty)

    def read(self, post: QueryDict) -> None:
        for child in self.children.values():
            child.read(post)

    def value(self) -> dict[str, Any]:
        values = {
            key: child.value() for key, child in self.children.items() if self._applies(child)
        }
        if isinstance(captions := values.get("captions"), list) and captions:
            # Empty lines at the end of a text box cannot be seen, so they are not asked for.
            captions += [""] * (len(values["options"]) - len(captions))
        return {key: value for key, value in values.items() if value is not empty}

    def _applies(self, child: Node) -> bool:
        if child.when is None:
            return True
        neighbour = self.children[child.when[0]]
        return isinstance(neighbour, Control) and neighbour.text in child.when[1]

    def inner(self, key: Any) -> Node | None:
        child = self.children.get(key)
        return child if child and not child.hidden and self._applies(child) else None

    def everything(self) -> Iterator[Node]:
        yield self
        for child in self.children.values():
            yield from child.everything()


@dataclass(kw_only=True)
class Rows(Node):
    """The page sends each row's key under `name`, in the rows' order."""

    noun: str
    make_row: Callable[[str], Fieldset]
    by_name: bool = False
    """Its value is a table of sections by their names, not a list."""
    rows: dict[str, Fieldset] = field(default_factory=dict)
    template = "workspace/editor/rows.html"

    @property
    def keyed(self) -> list[tuple[str, Fieldset]]:
        return list(self.rows.items())

    @property
    def blank(self) -> dict[str, Fieldset]:
        row = self.make_row(f"{self.name}.{NEW_ROW}")
        row.fill(empty)
        return {NEW_ROW: row}

    def fill(self, value: Any) -> None:
        values = [] if value is empty else value
        if self.by_name:
            values = [row | {"name": name} for name, row in dict(values).items()]
        self.rows = {str(n): self.make_row(f"{self.name}.{n}") for n in range(len(values))}
        for row, each in zip(self.rows.values(), values, strict=True):
            row.fill(each)

    def read(self, post: QueryDict) -> None:
        self.rows = {key: self.make_row(f"{self.name}.{key}") for key in post.getlist(self.name)}
        for row in self.rows.values():
            row.read(post)

    def value(self) -> Any:
        values = [row.value() for row in self.rows.values()]
        if not self.by_name:
            return values
        named: dict[str, Any] = {}
        for row, each in zip(self.rows.values(), values, strict=True):
            if (name := each.pop("name")) in named:
                row.children["name"].errors.append(f"“{name}” is given twice.")
            named.setdefault(name, each)
        return named

    def inner(self, key: Any) -> Node | None:
        rows = list(self.rows.values())
        if self.by_name:
            return next((row for row in rows if row.children["name"].value() == key), None)
        return rows[key] if isinstance(key, int) and key < len(rows) else None

    def everything(self) -> Iterator[Node]:
        yield self
        for row in self.rows.values():
            yield from row.everything()
