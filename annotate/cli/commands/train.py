from pathlib import Path

import click

from analysis.learning.recipe import Recipe
from annotate.cli.model_options import load_tables, recipe_options, table_arguments, tell_notes
from annotate.cli.output import note, progress_bar, protect_inputs
from annotate.cli.vote_options import FILE, VoteChoice, group_option


@click.command()
@table_arguments
@group_option
@click.option("-o", "--output", type=FILE, required=True, help="The model file to write.")
@recipe_options()
def command(
    descriptors_file: Path,
    votes_file: Path,
    group: str | None,
    output: Path,
    choice: VoteChoice,
    recipe: Recipe,
) -> None:
    """Train a model on one group's labels, for predict and advise.

    The file holds the descriptors and labels of the clips, but not their names or sound.
    """
    from analysis.experiments import train
    from analysis.files.writing import write_file

    protect_inputs(output)
    descriptors, votes, clips = load_tables(descriptors_file, votes_file, choice)
    with progress_bar("Training") as progress:
        model, report = train(
            descriptors, votes, group=group, clips=clips, recipe=recipe, progress=progress
        )
    write_file(model.to_json().encode(), output)
    tell_notes(report, votes)
    for sentence in (*report.sentences, f"Saved {output}"):
        note(sentence)
