import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.audio.pitch_settings import PitchSettings
from analysis.descriptors.catalogue import FAMILIES, catalogue, column_help, look_up
from annotate.cli.output import progress_bar, show, table_options
from annotate.cli.take_options import (
    clips_option,
    jobs_option,
    paths_argument,
    pitch_options,
    report_failures,
    score_options,
)

if TYPE_CHECKING:
    import pandas as pd

_SIDE_BY_SIDE = 4  # clips that a terminal shows as columns
_CAP = click.IntRange(min=1)


def _print_catalogue(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        for entry in catalogue():
            click.echo(f"{entry.name}\t{entry.family}\t{entry.help}")
        context.exit()


@click.command()
@paths_argument
@clips_option
@click.option(
    "--set",
    "sets",
    multiple=True,
    metavar="NAME,…",
    help=f"Any of {', '.join(FAMILIES)}; by default all that apply.",
)
@score_options
@pitch_options
@click.option("--bps", default=10, show_default=True, help="Tuning: histogram bins a semitone.")
@click.option("--smoothing/--no-smoothing", default=True, help="Tuning: smooth the histogram.")
@click.option("--weights/--no-weights", default=True, help="Tuning: weigh semitones by frames.")
@click.option("--grid-peaks", type=_CAP, help="Tuning: peaks that place the grid; default all.")
@click.option("--deviation-peaks", type=_CAP, help="Tuning: peaks in peak_deviation; default all.")
@click.option("--deviation-pits", type=_CAP, help="Tuning: pits in pit_deviation; default all.")
@jobs_option
@click.option(
    "--list",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_catalogue,
    help="Print what every descriptor means, and stop.",
)
@table_options
def command(
    paths: tuple[Path, ...],
    clips: Path | None,
    sets: tuple[str, ...],
    score: Path | None,
    part: str | None,
    pitch: PitchSettings,
    jobs: int | None,
    as_json: bool,
    output: Path | None,
    **tuning: Any,
) -> None:
    """Descriptors of recordings, contours, or folders of them."""
    from analysis.descriptors.batch import describe_files
    from analysis.descriptors.tuning import TuningSettings

    with progress_bar("Describing") as progress:
        result = describe_files(
            *paths,
            clips=clips,
            sets=" ".join(sets).lower().replace(",", " ").split() or None,
            score=score,
            part=part,
            pitch=pitch,
            tuning=TuningSettings(**tuning),
            jobs=jobs,
            progress=progress,
        )
    table = result.table
    if sys.stdout.isatty() and not (as_json or output) and len(table) <= _SIDE_BY_SIDE:
        table = _clips_as_columns(table)
    show(
        table,
        as_json=as_json,
        output=output,
        data=result.records(),
        sentences=result.notes,
        help=column_help(table.columns),
    )
    report_failures(result.failures)


def _clips_as_columns(table: "pd.DataFrame") -> "pd.DataFrame":
    units = {name: entry.unit for name in table.columns if (entry := look_up(name))}
    turned = table.set_index("clip")[list(units)].T.rename(columns=lambda clip: f"{clip} ")
    return turned.assign(unit=list(units.values())).rename_axis("descriptor").reset_index()
