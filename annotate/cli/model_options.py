"""The options that the commands on models share, and how they hand over a report."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.learning.recipe import DEFAULT_RECIPE, LABELS, TASKS, Recipe
from annotate.cli.output import note, output_options, protect_inputs, show
from annotate.cli.vote_options import FILE, VoteChoice, vote_options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from analysis.learning.report import Report
    from analysis.votes.table import Votes

Command = Callable[..., Any]
_TERMINAL_ROWS = 12  # of each table after the first

_RECIPE_OPTIONS = {
    "classifiers": click.option(
        "--classifier",
        "classifiers",
        metavar="NAME",
        help="logistic (the default), naive-bayes, bayes-net, knn, sgd, svm, lmt, stump, forest "
        "or baseline. For a scale: ridge (the default), linear, knn, svm, forest or baseline.",
    ),
    "descriptors": click.option(
        "--descriptors",
        metavar="NAME,…",
        help="Columns, sets such as tuning, patterns such as 'outline_*', or all.",
    ),
    "labels": click.option(
        "--labels",
        type=click.Choice(LABELS),
        help="Learn the majority (the default), a consensus that weighs raters, or vote shares.",
    ),
    "task": click.option(
        "--task",
        type=click.Choice(TASKS),
        help="Learn classes or a scale. By default, three or more ordered numbers are a scale.",
    ),
    "group_by": click.option(
        "--group-by",
        metavar="COLUMN|none",
        help="Keep the clips that share this in one fold. By default performer, if it is known.",
    ),
    "folds": click.option("--folds", type=int, help=f"By default {DEFAULT_RECIPE.folds}."),
    "repeats": click.option(
        "--repeats", type=int, help=f"Of the cross-validation; by default {DEFAULT_RECIPE.repeats}."
    ),
    "seed": click.option("--seed", type=int, help=f"By default {DEFAULT_RECIPE.seed}."),
}


def recipe_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Adds the options of votes and recipe, which reach the command as `choice` and `recipe`."""
    options = {name: option for name, option in _RECIPE_OPTIONS.items() if name not in without}

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def gathered(**given: Any) -> Any:
            asked = {name: value for name in options if (value := given.pop(name)) is not None}
            for name in asked.keys() & {"classifiers", "descriptors"}:
                asked[name] = names_in(asked[name])
            return function(recipe=Recipe(**asked), **given)

        command = vote_options(gathered)
        for option in reversed(options.values()):
            command = option(command)
        return command

    return decorate


def names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def table_arguments(function: Command) -> Command:
    function = click.argument("votes_file", metavar="VOTES", type=FILE)(function)
    return click.argument("descriptors_file", metavar="DESCRIPTORS", type=FILE)(function)


arff_option = click.option(
    "--arff", type=FILE, help="Also save the descriptors and labels that were used, for Weka."
)


def save_arff(
    path: Path,
    report: "Report",
    descriptors: "pd.DataFrame",
    votes: "Votes",
    group: str | None,
    clips: "pd.DataFrame | None",
) -> None:
    from analysis.descriptors.catalogue import column_help
    from analysis.experiments import prepare
    from analysis.files.writing import table_bytes, write_file

    protect_inputs(path)
    dataset = prepare(descriptors, votes, [group], clips, Recipe.from_dict(report.recipe))
    table = dataset.labelled_table()
    write_file(table_bytes(table, "arff", help=column_help(table.columns)), path)
    note(f"Saved {path}")


def load_tables(
    descriptors_file: Path, votes_file: Path, choice: VoteChoice
) -> tuple["pd.DataFrame", "Votes", "pd.DataFrame | None"]:
    """The descriptors, the votes of every group, and the clip table."""
    from analysis.descriptor_table import read_descriptors
    from analysis.files.clips import read_clip_table

    clips = read_clip_table(choice.clips) if choice.clips else None
    return read_descriptors(descriptors_file), choice.load(votes_file), clips


@dataclass(frozen=True)
class Outlet:
    """Where a report goes, and which of its tables or figures."""

    as_json: bool
    output: Path | None
    part: str | None

    def show(self, report: "Report", votes: "Votes") -> None:
        tables = {table.name: table for table in report.tables}
        drawing = self.output and self.output.suffix.lower() in (".svg", ".pdf", ".png")
        if self.part and not drawing and self.part not in tables:
            raise click.UsageError(f"There is no table “{self.part}”, only {', '.join(tables)}.")
        main = tables.get(self.part or "", report.tables[0])
        details = {
            table.title + _shortened(table.name, len(table.rows)): table.frame().head(
                _TERMINAL_ROWS
            )
            for table in report.tables[1:]
            if table.rows and not self.part
        }
        tell_notes(report, votes)
        show(
            main.frame(),
            as_json=self.as_json,
            output=self.output,
            data=report,
            sentences=report.sentences,
            details=details,
            figure=lambda: self._figure(report),
        )

    def _figure(self, report: "Report") -> "Figure":
        from analysis.plots.models import draw, figure_titles

        record = report.to_dict()
        return draw(record, self.part or next(iter(figure_titles(record))))


def _shortened(name: str, rows: int) -> str:
    return f" ({_TERMINAL_ROWS} of {rows:,} rows; see --show {name})" * (rows > _TERMINAL_ROWS)


def tell_notes(report: "Report", votes: "Votes") -> None:
    """Those of the votes were told when they were loaded."""
    for text in report.notes:
        if text not in votes.notes:
            note(text)


def report_options(parts: str) -> Callable[[Command], Command]:
    """Adds `--json`, `-o` and `--show`, which reach the command as one `outlet`."""

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def gathered(as_json: bool, output: Path | None, part: str | None, **given: Any) -> Any:
            return function(outlet=Outlet(as_json, output, part), **given)

        choose = click.option(
            "--show", "part", metavar="NAME", help=f"One table or figure: {parts}."
        )
        return choose(output_options(gathered))

    return decorate
