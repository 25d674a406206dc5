"""A part of a question's results, in the one shape that pages, reports and exports show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.votes.result_table import ResultTable


@dataclass(frozen=True)
class Section:
    sentences: Sequence[str] = ()
    tables: "Mapping[str, ResultTable]" = field(default_factory=dict)
    figures: "Mapping[str, tuple[str, Callable[[], Figure]]]" = field(default_factory=dict)
    """By name: its title, and the function that draws it."""
    notes: Sequence[str] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """What programs read, in the form that the command on files gives."""

    def stored(self) -> dict[str, Any]:
        """As JSON. Whatever has an order is a list, which every database keeps."""
        from analysis.files.plain import plain

        tables = [
            {
                "name": name,
                "title": table.title,
                "meaning": table.meaning,
                "help": table.help,
                "columns": list(table.frame.columns),
                "rows": table.frame.to_numpy(dtype=object).tolist(),
            }
            for name, table in self.tables.items()
        ]
        figures = [{"name": name, "title": title} for name, (title, _) in self.figures.items()]
        shown = {"sentences": self.sentences, "notes": self.notes, "data": self.data}
        return plain(shown | {"tables": tables, "figures": figures})


def table_file(table: Mapping[str, Any], extension: str) -> bytes:
    """A stored table, of a section or of a run, as CSV, xlsx or LaTeX."""
    import pandas as pd

    from analysis.files.writing import table_bytes

    frame = pd.DataFrame(table["rows"], columns=table["columns"], dtype=object).infer_objects()
    return table_bytes(frame, extension, help=table.get("help"))
