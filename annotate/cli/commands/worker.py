import signal
import sys
import threading
from contextlib import suppress

import click

from annotate.cli.processes import workers
from annotate.cli.site import open_site


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    help="intake, pages or training. Repeat it for more workers. Default: one for each queue.",
)
def command(queues: tuple[str, ...]) -> None:
    """Do the site's background work, without serving pages."""
    open_site()
    from annotate.jobs.queue import queue_names

    for queue in set(queues) - set(queue_names()):
        allowed = ", ".join(queue_names())
        raise click.BadParameter(f"“{queue}” is not one of {allowed}", param_hint="--queue")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    click.echo("Working. Ctrl-C stops it.", err=True)
    with workers(queues or queue_names()), suppress(KeyboardInterrupt):
        threading.Event().wait()
