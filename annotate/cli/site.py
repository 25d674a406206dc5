"""Getting the site ready for a command that works on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from analysis.errors import EarpanelError
from annotate import home

# Any number will do, as long as every machine of a site asks PostgreSQL for the same one.
_DATABASE_LOCK = 440


def set_up_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ["DJANGO_SETTINGS_MODULE"] = "annotate.settings"
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        where = home.location() / home.SETTINGS_FILE
        raise EarpanelError(
            f"A setting in the environment or in {where} cannot be used: {error}"
        ) from error


@contextmanager
def site_alone() -> Iterator[None]:
    """Create the site's folder if there is none, and keep other commands from opening the site.

    Two commands, or two machines, may meet a new site or a new release at the same moment.
    """
    from django.core.files import locks
    from django.db import connection

    home.location().mkdir(mode=0o700, parents=True, exist_ok=True)
    with (home.location() / "lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        set_up_django()
        if connection.vendor != "postgresql":
            yield
            return
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_DATABASE_LOCK])
        try:
            yield
        finally:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_DATABASE_LOCK])


def open_site() -> None:
    """Create the site if there is none, and bring its database up to date."""
    with site_alone():
        from annotate.archive.upgrading import upgrade
        from annotate.operations.secret import adopt_secret_key

        if backup := upgrade():
            click.echo(f"Upgraded the database. It is kept as it was in {backup}", err=True)
        adopt_secret_key()


def site_url(path: str) -> str:
    from django.conf import settings

    return (settings.PUBLIC_URL or home.last_address()) + path
