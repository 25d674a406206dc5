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
@view_option("raters", "exclusions", "changed")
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
    """Each rater's agreement, strictness, consistency and flags.

    With `--show exclusions`, the agreement with and without the excluded votes; with
    `--show changed`, the clips whose consensus depends on them.
    """
    from analysis.votes.exclusions import exclusion_effect
    from analysis.votes.raters import rater_report

    if view != "raters":
        effect = exclusion_effect(*choice.load_both_ways(votes, group=group))
        show_result(effect, view, as_json=as_json, output=output)
        return
    result = rater_report(choice.load(votes, group=group))

    def figure() -> "Figure":
        from analysis.plots.raters import raters_figure

        return raters_figure(result)

    show_result(result, view, as_json=as_json, output=output, figure=figure)
