from contextlib import ExitStack

import pytest

from tests import services
from tests.annotate.conftest import listener, make_study, owner, wait  # noqa: F401
from tests.served import Site


@pytest.fixture
def new_site(tmp_path):
    """Makes sites that are stopped when the test ends. A dead worker's jobs are soon free."""
    with ExitStack() as sites:

        def make(name="home", **settings):
            usual = {"EARPANEL_LEASE_SECONDS": "3", "EARPANEL_JOB_THREADS": "1"}
            site = Site(tmp_path / name, **usual | settings)
            sites.callback(site.kill)
            return site

        yield make


@pytest.fixture(scope="session")
def postgres(program):
    with services.postgres(program(*services.postgres_programs())) as url:
        yield url
