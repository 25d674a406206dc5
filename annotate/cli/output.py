"""How a command hands over its result: on standard output or in a file, with notes beside it."""

import codecs
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.errors import EarpanelError
from analysis.progress import Progress, unwatched

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_FIGURE_FORMATS = ("svg", "pdf", "png")
_TERMINAL_ROWS = 200
_CONTROL_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def output_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--json` and `-o FILE`, which reach the command as `as_json` and `output`."""
    function = click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_check_output,
        help="Save the result, in the format of the extension: csv, tsv, xlsx, tex, arff or json; "
        "svg, pdf or png where it has a figure.",
    )(function)
    return click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")(
        function
    )


def _check_output(
    context: click.Context, option: click.Parameter, path: Path | None
) -> Path | None:
    """Refuses before the work, rather than after it, a file that cannot be saved."""
    if path is None:
        return None
    from analysis.files.writing import MEDIA_TYPES

    formats = [*MEDIA_TYPES, *_FIGURE_FORMATS]
    if path.suffix.lower()[1:] not in formats:
        raise click.BadParameter(f"{path} should end in one of: .{', .'.join(formats)}")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


def _protect_inputs(output: Path) -> None:
    """Refuses to save a result over a file that the running command was given to read."""
    given = click.get_current_context().params.values()
    for path in (p for value in given for p in (value if isinstance(value, tuple) else [value])):
        if isinstance(path, Path) and path is not output and _same_file(path, output):
            raise EarpanelError(f"{output} is this command's input. Save under another name.")


def _same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def show(
    table: "pd.DataFrame",
    *,
    as_json: bool,
    output: Path | None,
    data: Any = None,
    sentences: Sequence[str] = (),
    details: "Mapping[str, pd.DataFrame] | None" = None,
    figure: "Callable[[], Figure] | None" = None,
    help: Mapping[str, str] | None = None,
) -> None:
    """Prints or saves a result, as the options of `output_options` ask.

    JSON holds `data`, or else the table's rows. `details` are further tables, by title, that only
    a terminal shows. `sentences` follow the table on a terminal, and are notes anywhere else.
    """
    from analysis.files.plain import json_text
    from analysis.files.writing import table_bytes, write_file

    if not (as_json or output) and sys.stdout.isatty():
        _print_tables({"": table, **(details or {})}, sentences)
        return
    extension = output.suffix.lower()[1:] if output else "json" if as_json else "csv"
    if extension == "json":
        content = json_text(table if data is None else data).encode()
    elif figure and extension in _FIGURE_FORMATS:
        from analysis.plots.style import render

        content = render(figure(), extension)
    else:
        content = table_bytes(table, extension, help=help)
    if output:
        _protect_inputs(output)
        write_file(content, output)
    else:
        click.echo(content.removeprefix(codecs.BOM_UTF8), nl=False)
    for sentence in sentences:
        note(sentence)
    if output:
        note(f"Saved {output}")


def note(text: str) -> None:
    """A remark for the person, on standard error, where it never mixes with the result."""
    click.echo(_printable(text), err=True)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal, which goes away when the work is done."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    import rich.console
    import rich.markup
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(rich.markup.escape(_printable(description)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _printable(text: str) -> str:
    return _CONTROL_CODES.sub("\ufffd", text)


def _print_tables(tables: "Mapping[str, pd.DataFrame]", sentences: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from analysis.files.cells import is_numeric, rounded_text

    console = Console(markup=False, highlight=False, emoji=False)
    for title, frame in tables.items():
        if title:
            console.print(_printable(title), style="bold")
        shown = frame.head(_TERMINAL_ROWS)
        cells = [[_printable(rounded_text(cell)) for cell in shown[name]] for name in shown]
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        room, hidden = console.width, 0
        for name, texts in zip(shown, cells, strict=True):
            heading = _printable(str(name)).replace("_", " ")
            width = min(max(map(len, [*texts, *heading.split()]), default=0), 20)
            room -= width + 3
            if room < -3 and table.columns:
                hidden += 1
                continue
            justify: Any = "right" if is_numeric(shown[name]) else "left"
            table.add_column(heading, justify=justify, overflow="fold", min_width=width)
        for row in zip(*cells[: len(table.columns)], strict=True):
            table.add_row(*row)
        console.print(table)
        if hidden or len(shown) < len(frame):
            console.print(
                f"Showing {len(shown):,} of {len(frame):,} rows and {len(table.columns):,} of "
                f"{frame.shape[1]:,} columns. Save them all with -o FILE.",
                style="dim",
            )
        console.print()
    for sentence in sentences:
        console.print(_printable(sentence))
