import click

from annotate.cli.serving import address_options, open_site_at, serve


@click.command()
@address_options
@click.option(
    "--processes", type=click.IntRange(1, 64), default=1, help="How many web processes to run."
)
@click.option("--no-workers", is_flag=True, help="Leave background work to `earpanel worker`.")
def command(host: str, port: int, processes: int, no_workers: bool) -> None:
    """Run the site and its workers.

    The first run prints a link, good once, that creates the owner's account.
    """
    open_site_at(host, port)
    from annotate.accounts.owner import setup_path

    setup = setup_path()
    links = {"Create the owner's account": setup} if setup else {}
    serve(host, port, web_processes=processes, links=links, workers=not no_workers)
