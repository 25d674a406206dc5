from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotate.cli.output import show, table_options
from annotate.cli.take_options import take_options

if TYPE_CHECKING:
    from analysis.audio.take import Take


@click.command()
@take_options
@table_options
def command(take: "Take", as_json: bool, output: Path | None) -> None:
    """The notes of a recording or contour, and their errors against a score."""
    from analysis.audio.note_table import COLUMN_HELP, note_sentences, note_table

    show(
        note_table(take),
        as_json=as_json,
        output=output,
        sentences=note_sentences(take),
        help=COLUMN_HELP,
    )
