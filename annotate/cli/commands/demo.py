import click

from annotate.cli.output import note, progress_bar
from annotate.cli.serving import address_options, open_site_at, serve


@click.command()
@address_options
def command(host: str, port: int) -> None:
    """Build a sample study, once, and serve it.

    Its singing is synthesised and its raters are simulated. You can add your own votes.
    """
    open_site_at(host, port)
    from annotate.accounts.owner import setup_path
    from annotate.studies.models import Study

    study = Study.objects.whole().filter(simulated=True).order_by("pk").first()
    if study is None:
        from annotate.archive.sample import build_sample

        note("Building the sample study: synthesised singing, rated by simulated raters.")
        with progress_bar("Synthesising and taking in clips") as progress:
            study = build_sample(progress)
    links = {"Researcher": setup_path() or study.get_absolute_url()}
    for group in study.groups.order_by("-pk"):
        if link := group.links.usable().first():
            links[f"Rate as {group.name}"] = link.get_absolute_url()
    serve(host, port, web_processes=1, links=links, head_start=1)
