from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotate.cli.output import output_options, show_result, view_option
from annotate.cli.vote_options import FILE, VoteChoice, group_option, vote_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@click.command()
@click.argument("votes", type=FILE)
@group_option
@view_option("coefficients", "groups", "between-groups", "categories", "pairs", "repeats")
@vote_options
@output_options
def command(
    votes: Path,
    group: str | None,
    view: str,
    choice: VoteChoice,
    as_json: bool,
    output: Path | None,
) -> None:
    """How far raters agree: alpha, kappa, AC1 and ICC, each with its interval."""
    from analysis.votes.agreement import agreement

    result = agreement(choice.load(votes, group=group))

    def figure() -> "Figure":
        from analysis.plots.agreement import agreement_figure, pairs_figure

        return pairs_figure(result) if view == "pairs" else agreement_figure(result)

    show_result(result, view, as_json=as_json, output=output, figure=figure)
