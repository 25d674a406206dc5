from pathlib import Path

import click

from analysis.errors import EarpanelError
from annotate import home
from annotate.cli.output import note, progress_bar
from annotate.cli.site import set_up_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Save the whole site in one zip file. The site may go on running."""
    if not file.parent.is_dir():
        raise click.BadParameter(f"there is no folder {file.parent}", param_hint="FILE")
    set_up_django()
    from django.db import connection

    from annotate.archive.backup import write_backup
    from annotate.archive.schema import Schema

    database = connection.settings_dict["NAME"]
    missing = connection.vendor == "sqlite" and not Path(database).exists()
    if missing or not Schema.present().migrations:
        raise EarpanelError(f"There is no site in {home.location()}. Is EARPANEL_HOME set?")
    if connection.vendor == "sqlite" and str(file.resolve()).startswith(str(database)):
        raise click.BadParameter("that is the site's own database", param_hint="FILE")
    with progress_bar("Copying files") as progress:
        manifest = write_backup(file, progress=progress)
    rows = sum(table["rows"] for table in manifest["tables"].values())
    note(f"Saved {rows:,} rows and {manifest['files']:,} files in {file}")
    note("It holds recordings, answers and every link: keep it as private as the site.")
