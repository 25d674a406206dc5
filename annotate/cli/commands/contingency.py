from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotate.cli.output import note, output_options, show_result, view_option
from annotate.cli.vote_options import FILE, VoteChoice, vote_options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_SIDE = "A group, a rater, a pool such as expert+volunteer, or a table of a model's labels."


@click.command()
@click.argument("votes", type=FILE)
@click.option("--rows", required=True, metavar="SOURCE", help=_SIDE)
@click.option("--columns", required=True, metavar="SOURCE", help="The other side, likewise.")
@view_option("counts", "percentages", "disputed")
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

    def figure() -> "Figure":
        from analysis.plots.contingency import contingency_figure

        return contingency_figure(result)

    for text in result.notes:
        note(text)
    show_result(result, view, as_json=as_json, output=output, figure=figure)


def _source(text: str) -> "str | pd.Series":
    from analysis.votes.reading import read_labels

    return read_labels(text) if text.lower().endswith((".csv", ".tsv", ".xlsx")) else text
