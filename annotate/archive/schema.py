"""The database's tables as its migrations have left them, which the code may be ahead of."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from analysis.errors import EarpanelError

Migration = tuple[str, str]
"""An app's label and the name of one of its migrations."""


class Schema:
    def __init__(self, applied: Iterable[Migration], *, of: str) -> None:
        self.loader = MigrationLoader(None)
        self.migrations = sorted(applied)
        if unknown := sorted(set(self.migrations) - self.loader.disk_migrations.keys()):
            raise EarpanelError(
                f"{of} is from a later release of Earpanel (it has {'.'.join(unknown[0])}). "
                "Upgrade Earpanel first."
            )

    @classmethod
    def present(cls) -> "Schema":
        return cls(MigrationRecorder(connection).applied_migrations(), of="The database")

    @property
    def pending(self) -> list[Migration]:
        return sorted(self.loader.graph.nodes.keys() - set(self.migrations))

    def models(self) -> dict[str, type[Model]]:
        """By the name of the table. The tables of many-to-many fields are among them."""
        graph = self.loader.graph
        state = self.loader.project_state([key for key in self.migrations if key in graph.nodes])
        models = state.apps.get_models(include_auto_created=True) if self.migrations else []
        return {model._meta.db_table: model for model in models if not model._meta.proxy}
