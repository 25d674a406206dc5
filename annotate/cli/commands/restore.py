from pathlib import Path

import click

from annotate import home
from annotate.cli.output import note, progress_bar
from annotate.cli.site import site_alone


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill an empty site from a backup, made with any database and storage."""
    with site_alone(), progress_bar("Copying files") as progress:
        from annotate.archive.restoring import restore

        manifest = restore(file, progress)
    note(f"Restored the site as it was at {manifest['made_at'][:16].replace('T', ' ')} UTC.")
    if manifest["files"] is None:
        note(
            "This backup holds only the database. Copy the old site's media folder into "
            f"{home.location()}, or use the same bucket."
        )
