from pathlib import Path

import click

from analysis.audio.pitch_settings import PitchSettings
from annotate.cli.output import output_options, show
from annotate.cli.take_options import FILE, pitch_options, score_options


@click.command()
@click.argument("audio", type=FILE)
@score_options
@pitch_options
@output_options
def command(
    audio: Path,
    score: Path | None,
    part: str | None,
    pitch: PitchSettings,
    as_json: bool,
    output: Path | None,
) -> None:
    """The notes of a recording or contour, and their errors against a score."""
    from analysis.audio.note_table import COLUMN_HELP, note_sentences, note_table
    from analysis.audio.take import Take, read_score

    if part and not score:
        raise click.UsageError("--part chooses a part of a score: give --score too.")
    take = Take(audio, score=read_score(score, part=part) if score else None, pitch=pitch)

    show(
        note_table(take),
        as_json=as_json,
        output=output,
        sentences=note_sentences(take),
        help=COLUMN_HELP,
    )
