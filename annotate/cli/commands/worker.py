import signal
import sys
import threading
from contextlib import suppress

import click

from annotate.cli.processes import workers
from annotate.cli.site import open_site


@click.command()
def command() -> None:
    """Do the site's background work, without serving pages."""
    open_site()
    from annotate.jobs.queue import queue_names

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    click.echo("Working. Ctrl-C stops it.", err=True)
    with workers(queue_names()), suppress(KeyboardInterrupt):
        threading.Event().wait()
