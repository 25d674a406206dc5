import click

from analysis.errors import EarpanelError
from annotate.cli.output import note
from annotate.cli.site import open_site, site_url


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Print a link with which a researcher sets a new password."""
    open_site()
    from django.contrib.auth.models import User

    from annotate.teams.models import RESET_LASTS
    from annotate.teams.resets import issue_reset

    users = User.objects.filter(is_active=True).order_by("username")
    if (user := users.filter(username__iexact=name).first()) is None:
        known = ", ".join(users.values_list("username", flat=True)) or "none yet"
        raise EarpanelError(f"There is no account “{name}”. This site has: {known}.")
    click.echo(site_url(issue_reset(user, by=None)))
    note(f"The link works once, within {RESET_LASTS.days} days.")
