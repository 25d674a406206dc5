from pathlib import Path

import click

from annotate.cli.output import show, table_options
from annotate.cli.vote_options import FILE, VoteChoice, group_option, vote_options


@click.command()
@click.argument("votes", type=FILE)
@group_option
@click.option(
    "--method",
    type=click.Choice(["majority", "weighted", "dawid-skene", "mean", "median", "corrected-mean"]),
    help="By default, majority for categories and mean for a scale.",
)
@vote_options
@table_options
def command(
    votes: Path,
    group: str | None,
    method: str | None,
    choice: VoteChoice,
    as_json: bool,
    output: Path | None,
) -> None:
    """One label a clip, from the votes of the crowd or of a group."""
    from analysis.votes.consensus import COLUMN_HELP, consensus

    result = consensus(choice.load(votes, group=group, crowd=True), method=method)
    show(
        result.table,
        as_json=as_json,
        output=output,
        data=result.records(),
        sentences=result.sentences,
        help=COLUMN_HELP,
    )
