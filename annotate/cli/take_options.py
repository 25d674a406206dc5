"""The options of the commands that listen to takes."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from analysis.audio.pitch_settings import DEFAULT_PITCH, RANGES, PitchSettings
from analysis.errors import EarpanelError
from annotate.cli.output import note

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
Command = Callable[..., Any]

paths_argument = click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
clips_option = click.option(
    "--clips",
    type=FILE,
    help="A table with a row a clip: clip, and any of file, start, end, performer, score, part, "
    "pitch_method, min_hz, max_hz and voicing.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Processes to use; by default one a core."
)


def score_options(function: Command) -> Command:
    function = click.option("--part", help="The score's part, by name or number from 1.")(function)
    return click.option(
        "--score", type=FILE, help="MIDI, MusicXML, or a reference recording or contour."
    )(function)


def pitch_options(function: Command) -> Command:
    """Adds the tracker's options, which reach the command as one `pitch`."""

    @click.option(
        "--method",
        "--pitch-method",
        type=click.Choice(list(RANGES)),
        default=DEFAULT_PITCH.method,
        show_default=True,
        help="The pitch tracker.",
    )
    @click.option("--min-hz", default=DEFAULT_PITCH.min_hz, show_default=True, help="Lowest pitch.")
    @click.option(
        "--max-hz", default=DEFAULT_PITCH.max_hz, show_default=True, help="Highest pitch."
    )
    @click.option(
        "--voicing",
        default=DEFAULT_PITCH.voicing,
        show_default=True,
        help="How sure, from 0 to 1, the tracker must be that a frame has a pitch.",
    )
    @wraps(function)
    def with_pitch(method: str, min_hz: float, max_hz: float, voicing: float, **rest: Any) -> Any:
        return function(pitch=PitchSettings(method, min_hz, max_hz, voicing), **rest)

    return with_pitch


def take_options(function: Command) -> Command:
    """Adds AUDIO and the options of its score and pitch, which reach the command as one `take`."""

    @click.argument("audio", type=FILE)
    @score_options
    @pitch_options
    @wraps(function)
    def with_take(
        audio: Path, score: Path | None, part: str | None, pitch: PitchSettings, **rest: Any
    ) -> Any:
        from analysis.audio.take import Take, read_score

        if part and not score:
            raise click.UsageError("--part chooses a part of a score: give --score too.")
        written = read_score(score, part=part) if score else None
        return function(take=Take(audio, score=written, pitch=pitch), **rest)

    return with_take


def report_failures(failures: Sequence[str]) -> None:
    """Ends the command as failed, once the results of all the other files are out."""
    for failure in failures:
        note(failure)
    if failures:
        count = "One file" if len(failures) == 1 else f"{len(failures):,} files"
        raise EarpanelError(f"{count}, named above, could not be used.")
