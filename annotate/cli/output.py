"""How a command hands over its result: on standard output or in a file, with notes beside it."""

import codecs
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.errors import EarpanelError
from analysis.files.media_types import MEDIA_TYPES
from analysis.progress import Progress, unwatched
from annotate.cli.terminal import print_tables, printable

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from analysis.votes.result_table import Result

_FIGURE_FORMATS = ("svg", "pdf", "png")


def output_options(function: Callable[..., Any], *, figures: bool = True) -> Callable[..., Any]:
    """Adds `--json` and `-o FILE`, which reach the command as `as_json` and `output`."""
    function = click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=lambda context, option, path: _check_output(path, figures),
        help="Save the result, in the format of the extension: csv, tsv, xlsx, tex, arff or json"
        + ("; svg, pdf or png where it has a figure." if figures else "."),
    )(function)
    return click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")(
        function
    )


table_options = partial(output_options, figures=False)


def view_option(*tables: str) -> Callable[..., Any]:
    """Adds `--show`, which reaches the command as `view`. The first table is the default."""
    return click.option(
        "--show",
        "view",
        type=click.Choice(tables),
        default=tables[0],
        show_default=True,
        help="The table to print or save.",
    )


def _check_output(path: Path | None, figures: bool) -> Path | None:
    """Refuses before the work, rather than after it, a file that cannot be saved."""
    if path is None:
        return None
    formats = [*MEDIA_TYPES, *(_FIGURE_FORMATS if figures else ())]
    if path.suffix.lower()[1:] not in formats:
        raise click.BadParameter(f"{path} should end in one of: .{', .'.join(formats)}")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


def protect_inputs(output: Path) -> None:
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
        print_tables({"": table, **(details or {})}, sentences)
        return
    extension = _extension(as_json, output)
    if extension == "json":
        content = json_text(table if data is None else data).encode()
    elif figure and extension in _FIGURE_FORMATS:
        from analysis.plots.style import render

        content = render(figure(), extension)
    else:
        content = table_bytes(table, extension, help=help)
    if output:
        protect_inputs(output)
        write_file(content, output)
    else:
        click.echo(content.removeprefix(codecs.BOM_UTF8), nl=False)
    for sentence in sentences:
        note(sentence)
    if output:
        note(f"Saved {output}")


def show_result(
    result: "Result",
    view: str,
    *,
    as_json: bool,
    output: Path | None,
    figure: "Callable[[], Figure] | None" = None,
) -> None:
    """`show` for one of a result's tables. JSON holds the whole result."""
    tables = result.tables()
    if view not in tables:
        raise EarpanelError(
            f"These votes give no rows for “{view}”. The tables are: {', '.join(tables)}."
        )
    show(
        tables[view].frame,
        as_json=as_json,
        output=output,
        data=result.summary() if _extension(as_json, output) == "json" else None,
        sentences=result.sentences,
        figure=figure,
        help=tables[view].help,
    )


def _extension(as_json: bool, output: Path | None) -> str:
    return output.suffix.lower()[1:] if output else "json" if as_json else "csv"


def note(text: str) -> None:
    """A remark for the person, on standard error, where it never mixes with the result."""
    click.echo(printable(text), err=True)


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
        task = bar.add_task(rich.markup.escape(printable(description)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
