from pathlib import Path

import click

from analysis.audio.pitch_settings import PitchSettings
from annotate.cli.output import note, progress_bar
from annotate.cli.take_options import (
    clips_option,
    jobs_option,
    paths_argument,
    pitch_options,
    report_failures,
)


@click.command()
@paths_argument
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for a <clip>.csv each, with time and hz; 0 is unvoiced.",
)
@click.option(
    "--listen",
    is_flag=True,
    help="Also save <clip>.pitch.mp3: the recording on the left, its pitch as a tone on the right.",
)
@clips_option
@pitch_options
@jobs_option
def command(
    paths: tuple[Path, ...],
    folder: Path,
    listen: bool,
    clips: Path | None,
    pitch: PitchSettings,
    jobs: int | None,
) -> None:
    """The pitch contour of each recording."""
    from analysis.audio.clip_specs import clips_in
    from analysis.audio.contour_export import save_contours

    listing = clips_in(paths, clips, pitch)
    with progress_bar("Tracking pitch") as progress:
        saved = save_contours(
            listing.clips, folder, listen=listen, pitch=pitch, jobs=jobs, progress=progress
        )
    for sentence in (*listing.notes, *saved.notes):
        note(sentence)
    report_failures(saved.failures)
