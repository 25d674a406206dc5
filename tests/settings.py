"""The real settings, on a site in a temporary folder.

With EARPANEL_TEST_POSTGRES=1 its database, and that of every served site, is on a PostgreSQL
server that is started here.
"""

import atexit
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack

from tests import services

# The settings of a real site must not lead tests to its database or its bucket.
for name in ("DATABASE_URL", "EARPANEL_S3_BUCKET", "EARPANEL_REDIS_URL", "EARPANEL_URL"):
    os.environ.pop(name, None)

os.environ["EARPANEL_HOME"] = tempfile.mkdtemp(prefix="earpanel-")
os.environ["EARPANEL_SECRET_KEY"] = "for tests only"
atexit.register(shutil.rmtree, os.environ["EARPANEL_HOME"], ignore_errors=True)

if os.environ.get("EARPANEL_TEST_POSTGRES"):
    if "EARPANEL_TEST_SERVER" not in os.environ:  # pytest's own workers inherit it
        found = [path for path in map(shutil.which, services.postgres_programs()) if path]
        if not found:
            sys.exit("These tests need PostgreSQL's server, `postgres`, on PATH.")
        server = ExitStack()
        atexit.register(server.close)
        os.environ["EARPANEL_TEST_SERVER"] = server.enter_context(services.postgres(found[0]))
    os.environ["DATABASE_URL"] = os.environ["EARPANEL_TEST_SERVER"]

from annotate.settings import *  # noqa: E402, F403
from annotate.settings import DATABASES  # noqa: E402

if "DATABASE_URL" not in os.environ:
    # A file, not memory, so that threads share it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
JOB_ISOLATION = False  # tests/operations tries it, on served sites
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
