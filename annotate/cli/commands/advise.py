from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotate.cli.output import output_options, show
from annotate.cli.take_options import FILE, take_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from analysis.audio.take import Take


@click.command()
@click.option("--model", type=FILE, help="A model that train wrote. Without one, no verdict.")
@take_options
@output_options
def command(take: "Take", model: Path | None, as_json: bool, output: Path | None) -> None:
    """A verdict on one take, its tuning, and the passages that are off."""
    from analysis.advice import advise
    from analysis.learning.model import read_model

    advice = advise(take, read_model(model) if model else None)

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
