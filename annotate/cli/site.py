"""Getting the site ready for a command that works on it."""

import os

from annotate import home


def set_up_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "annotate.settings"
    django.setup()


def open_site() -> None:
    """Create the site's folder if there is none, and bring its database up to date."""
    from django.core.files import locks
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    home.location().mkdir(mode=0o700, parents=True, exist_ok=True)
    # Two commands may meet a new site at the same moment.
    with (home.location() / "lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        home.write_first_settings()
        set_up_django()
        migrations = MigrationExecutor(connection)
        if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def site_url(path: str) -> str:
    from django.conf import settings

    return (settings.PUBLIC_URL or home.last_address()) + path
