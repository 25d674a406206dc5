from pathlib import Path

import click

from analysis.learning.recipe import Recipe
from annotate.cli.model_options import (
    Outlet,
    load_tables,
    names_in,
    recipe_options,
    report_options,
    table_arguments,
)
from annotate.cli.output import progress_bar
from annotate.cli.vote_options import VoteChoice


@click.command()
@table_arguments
@click.option(
    "--groups",
    metavar="A,B",
    required=True,
    help="Two groups, raters or pools, the reference first.",
)
@recipe_options()
@report_options("matrix, differences, curve, reliance, disagreements")
def command(
    descriptors_file: Path,
    votes_file: Path,
    groups: str,
    choice: VoteChoice,
    recipe: Recipe,
    outlet: Outlet,
) -> None:
    """Train a model on each of two groups, and test both against both."""
    from analysis.experiments import compare

    descriptors, votes, clips = load_tables(descriptors_file, votes_file, choice)
    with progress_bar("Comparing") as progress:
        report = compare(
            descriptors,
            votes,
            groups=names_in(groups),
            clips=clips,
            recipe=recipe,
            progress=progress,
        )
    outlet.show(report, votes)
