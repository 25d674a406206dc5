from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotate.cli.output import output_options, show
from annotate.cli.vote_options import FILE, VoteChoice, vote_options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_SIDE = "A group, a rater, a pool such as expert+volunteer, or a table of a model's labels."


@click.command()
@click.argument("votes", type=FILE)
@click.option("--rows", required=True, metavar="SOURCE", help=_SIDE)
@click.option("--columns", required=True, metavar="SOURCE", help="The other side, likewise.")
@click.option(
    "--show",
    "view",
    type=click.Choice(["counts", "percentages", "disputed"]),
    default="counts",
    show_default=True,
    help="The table to print or save.",
)
@vote_options
@output_options
def command(
    votes: Path,
    rows: str,
    columns: str,
    view: str,
    choice: VoteChoice,
    as_json: bool,
    output: Path | None,
) -> None:
    """Set two sources of labels against each other: counts, kappa, and who is stricter."""
    from analysis.votes.contingency import contingency

    result = contingency(choice.load(votes), rows=_source(rows), columns=_source(columns))
    views = {"counts": result.counts, "percentages": result.percentages}

    def figure() -> "Figure":
        from analysis.plots.contingency import contingency_figure

        return contingency_figure(result)

    show(
        views[view]() if view in views else result.disputed,
        as_json=as_json,
        output=output,
        data=result.summary(),
        sentences=result.sentences + result.notes,
        figure=figure,
    )


def _source(text: str) -> "str | pd.Series":
    from analysis.votes.reading import read_labels

    return read_labels(text) if text.lower().endswith((".csv", ".tsv", ".xlsx")) else text
