import click

from annotate.cli.site import open_site


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
def command(words: tuple[str, ...]) -> None:
    """Run one of Django's commands, such as `changepassword NAME`."""
    from django.core.management import execute_from_command_line

    open_site()
    execute_from_command_line(["earpanel django", *words])
