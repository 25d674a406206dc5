"""The real settings, on a site in a temporary folder."""

import atexit
import os
import shutil
import tempfile

os.environ["EARPANEL_HOME"] = tempfile.mkdtemp(prefix="earpanel-")
os.environ["EARPANEL_SECRET_KEY"] = "for tests only"
atexit.register(shutil.rmtree, os.environ["EARPANEL_HOME"], ignore_errors=True)

from annotate.settings import *  # noqa: E402, F403
from annotate.settings import DATABASES  # noqa: E402

# A file, not memory, so that threads share it as they do in production.
DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
