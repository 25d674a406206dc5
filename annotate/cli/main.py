"""The entry point: finds a command by its name and turns bad input into one plain message."""

import atexit
import gc
import importlib
import pkgutil
from typing import Any

import click

from analysis.errors import EarpanelError
from annotate import bucket, disk
from annotate.cli import commands


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except Exception as error:
            if (cause := _cause(error)) is None:
                raise
            raise click.ClickException(cause) from error


def _cause(error: Exception) -> str | None:
    """What to say of a fault in the input or the machine. None for a fault in Earpanel."""
    if disk.is_full(error):
        return "The disk is full, so this was not finished. Make room on it, and try again."
    if bucket.failed(error):
        return f"The bucket cannot be used: {error}"
    if isinstance(error, EarpanelError | OSError):
        return str(error)
    # By its module, since commands on files alone do not load Django.
    kind = type(error)
    if (kind.__module__, kind.__name__) == ("django.db.utils", "OperationalError"):
        return f"The database cannot be used: {error}"
    return None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="earpanel")
def main() -> None:
    """Listening studies of sung and played performances."""
    atexit.register(gc.freeze)  # collecting pandas' objects on the way out takes a tenth of a run
