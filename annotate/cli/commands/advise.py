from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.audio.pitch_settings import PitchSettings
from annotate.cli.output import output_options, show
from annotate.cli.take_options import FILE, pitch_options, score_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@click.command()
@click.argument("audio", type=FILE)
@click.option("--model", type=FILE, help="A model that train wrote. Without one, no verdict.")
@score_options
@pitch_options
@output_options
def command(
    audio: Path,
    model: Path | None,
    score: Path | None,
    part: str | None,
    pitch: PitchSettings,
    as_json: bool,
    output: Path | None,
) -> None:
    """A verdict on one take, its tuning, and the passages that are off."""
    from analysis.advice import advise
    from analysis.audio.take import Take, read_score
    from analysis.learning.model import read_model

    if part and not score:
        raise click.UsageError("--part chooses a part of a score: give --score too.")
    judge = read_model(model) if model else None
    take = Take(audio, score=read_score(score, part=part) if score else None, pitch=pitch)
    advice = advise(take, judge)

    def figure() -> "Figure":
        from analysis.plots.advice import advice_figure

        return advice_figure(advice.to_dict())

    show(
        advice.table(),
        as_json=as_json,
        output=output,
        data=advice,
        sentences=advice.sentences,
        figure=figure,
    )
