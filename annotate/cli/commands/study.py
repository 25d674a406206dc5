import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.errors import EarpanelError
from annotate.cli.output import note, output_options, progress_bar, show
from annotate.cli.site import open_site, site_url

if TYPE_CHECKING:
    from annotate.studies.models import Study

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.group()
def command() -> None:
    """Create a study on this site, open or close it, and take its results."""


@command.command()
@click.argument("study_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--open", "opened", is_flag=True, help="Let raters in at once.")
def create(study_file: Path, opened: bool) -> None:
    """Create a study from a study file, or from a zip that holds one, and print its links."""
    open_site()
    from annotate.archive.study_file import create_and_take_in
    from annotate.studies.intake import intake_faults

    with progress_bar("Taking in the study") as progress:
        study = create_and_take_in(study_file, opened=opened, progress=progress)
    for line in [*study.notes, *intake_faults(study)]:
        note(line)
    _print_links(study)


@command.command()
@click.argument("name", metavar="STUDY")
def links(name: str) -> None:
    """Print a study's links again."""
    _print_links(_find(name))


@command.command("list")
@output_options
def list_studies(as_json: bool, output: Path | None) -> None:
    """List the studies on this site."""
    open_site()
    import pandas as pd

    from annotate.studies.models import Study

    rows = Study.objects.whole().order_by("pk").values_list("slug", "title", "state")
    show(pd.DataFrame(rows, columns=["study", "title", "state"]), as_json=as_json, output=output)


@command.command()
@click.argument("name", metavar="STUDY")
@click.argument("state", type=click.Choice(["open", "paused", "closed"]))
def state(name: str, state: str) -> None:
    """Open, pause or close a study."""
    study = _find(name)
    from annotate.studies.building import set_state

    set_state(study, study.State(state))
    note(f"{study.slug} is {state}.")


@command.command()
@click.argument("name", metavar="STUDY")
@click.option("-o", "--output", type=_FILE, required=True, help="FILE.csv or FILE.zip")
def export(name: str, output: Path) -> None:
    """Save the votes in long form (.csv), or everything (.zip)."""
    _save(name, output, allowed=(".csv", ".zip"))


@command.command()
@click.argument("name", metavar="STUDY")
@click.option("-o", "--output", type=_FILE, required=True, help="FILE.html")
def report(name: str, output: Path) -> None:
    """Save the results as one self-contained page, with models of the votes as they now are."""
    _save(name, output, allowed=(".html",))


def _save(name: str, output: Path, *, allowed: tuple[str, ...]) -> None:
    if output.suffix.lower() not in allowed:
        raise click.BadParameter(f"{output} should end in {' or '.join(allowed)}", param_hint="-o")
    if not output.parent.is_dir():
        raise click.BadParameter(f"there is no folder {output.parent}", param_hint="-o")
    study = _find(name)
    from annotate.archive.exports import write_export

    draft = output.with_name(f".{output.name}.part")
    try:
        with draft.open("wb") as file, progress_bar(f"Preparing {output.name}") as progress:
            write_export(study, output.suffix.lower()[1:], file, progress)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)
    note(f"Saved {output}")


def _find(name: str) -> "Study":
    open_site()
    from annotate.studies.models import Study

    studies = Study.objects.whole().order_by("pk")
    if study := studies.filter(slug=name).first():
        return study
    known = ", ".join(str(slug) for slug in studies.values_list("slug", flat=True))
    raise EarpanelError(f"There is no study “{name}”. This site has: {known or 'none yet'}.")


def _print_links(study: "Study") -> None:
    from annotate.studies.ways_in import ways_in

    click.echo(json.dumps({"study": study.slug, **ways_in(study, site_url)}, indent=2))
