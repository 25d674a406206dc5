from pathlib import Path

import click

from analysis.learning.recipe import Recipe
from annotate.cli.model_options import (
    Outlet,
    arff_option,
    load_tables,
    recipe_options,
    report_options,
    save_arff,
    table_arguments,
)
from annotate.cli.output import progress_bar
from annotate.cli.vote_options import VoteChoice, group_option


@click.command()
@table_arguments
@group_option
@recipe_options(without=("repeats",))
@arff_option
@report_options("ranking, subsets, members, forward_selection")
def command(
    descriptors_file: Path,
    votes_file: Path,
    group: str | None,
    choice: VoteChoice,
    recipe: Recipe,
    arff: Path | None,
    outlet: Outlet,
) -> None:
    """Rank the descriptors, and test subsets of them."""
    from analysis.experiments import explain

    descriptors, votes, clips = load_tables(descriptors_file, votes_file, choice)
    with progress_bar("Selecting") as progress:
        report = explain(
            descriptors, votes, group=group, clips=clips, recipe=recipe, progress=progress
        )
    outlet.show(report, votes)
    if arff:
        save_arff(arff, report, descriptors, votes, group, clips)
