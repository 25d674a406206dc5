from pathlib import Path

import click

from annotate.cli.output import show, table_options
from annotate.cli.vote_options import FILE


@click.command()
@click.argument("model_file", metavar="MODEL", type=FILE)
@click.argument("descriptors_file", metavar="DESCRIPTORS", type=FILE)
@table_options
def command(model_file: Path, descriptors_file: Path, as_json: bool, output: Path | None) -> None:
    """Label clips with a model that train wrote."""
    from analysis.descriptor_table import read_descriptors
    from analysis.errors import listed
    from analysis.experiments import predict
    from analysis.learning.model import read_model

    answers = predict(read_model(model_file), read_descriptors(descriptors_file))
    unanswered = answers["clip"][answers.isna().any(axis=1)]
    remark = f"Too few descriptors to tell: {listed(unanswered)}."
    show(answers, as_json=as_json, output=output, sentences=[remark] if len(unanswered) else [])
