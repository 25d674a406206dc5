from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotate.cli.output import output_options, show_result
from annotate.cli.vote_options import FILE, VoteChoice, vote_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@click.command()
@click.argument("votes", type=FILE)
@click.option("--experts", metavar="GROUP", help="The reference. By default, the group “expert”.")
@click.option("--group", metavar="GROUP", help="Whom panels are drawn from. By default, the rest.")
@vote_options
@output_options
def command(
    votes: Path,
    experts: str | None,
    group: str | None,
    choice: VoteChoice,
    as_json: bool,
    output: Path | None,
) -> None:
    """How many volunteers equal one expert: agreement against the size of a panel."""
    from analysis.votes.panel_size import panel_curve

    result = panel_curve(choice.load(votes), experts=experts, crowd=group)

    def figure() -> "Figure":
        from analysis.plots.panel_size import panel_figure

        return panel_figure(result)

    show_result(result, "panel", as_json=as_json, output=output, figure=figure)
