import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from annotate.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def real_data():
    """The folder of real recordings and votes, whose licences keep it out of the repository."""
    folder = Path(os.environ.get("EARPANEL_TEST_DATA", REPOSITORY.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the real recordings and votes: set EARPANEL_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds a program by its names. Its absence skips the test, except in CI, where it fails."""

    def find(*names):
        for name in names:
            if name and (path := shutil.which(name)):
                return path
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        return stop(f"needs one of these on PATH: {', '.join(filter(None, names))}")

    return find


@pytest.fixture
def earpanel():
    """Runs a command in this process; the result has `exit_code`, `stdout` and `stderr`."""
    return lambda *words: CliRunner().invoke(main, [str(w) for w in words], catch_exceptions=False)
