"""Django's settings, from the environment and then from the site's `settings.env`."""

import io
import os
import re
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from annotate import home

HOME = home.location()
environ.Env.read_env(io.StringIO(home.settings_text()))
env = environ.Env()


def _require(extra: str, module: str, setting: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(
            f"{setting} needs the extra “{extra}”. In Earpanel's folder: pip install '.[{extra}]'"
        )


def _address(setting: str, pattern: str, like: str) -> str:
    """The message does not quote it, since it may hold a password."""
    address = os.environ.get(setting, "")
    if address and not re.fullmatch(pattern, address):
        raise ImproperlyConfigured(f"{setting} should be like {like}.")
    return address


# Unless one is set, the commands put the site's own here, from the database. Secrets are not read
# by `env`, which takes a value that begins with $ for the name of another.
SECRET_KEY = os.environ.get("EARPANEL_SECRET_KEY", "")
DEBUG = False

PUBLIC_URL = _address(
    "EARPANEL_URL", r"https?://[^/?#@\s]+/*", "https://listen.example.org, with no path"
).rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("EARPANEL_HOSTS", default=[])]
# `serve` sets this. Whoever listens everywhere, with no public address, means any of their names.
if (served_as := env.str("EARPANEL_SERVED_AS", "")) and not (served_as == "*" and PUBLIC_URL):
    ALLOWED_HOSTS.append(served_as)
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind other sites of the lab's domain.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
PROXIES = [
    ip_network(proxy.strip(), strict=False)
    for proxy in env.list("EARPANEL_PROXIES", default=["127.0.0.1", "::1"] if PUBLIC_URL else [])
]
# Links carry tokens, so no request may repeat the path of the page that made it.
SECURE_REFERRER_POLICY = "strict-origin"

WEB_THREADS = 16
# From one address, in ten minutes.
MOST_JOINS = env.int("EARPANEL_MOST_JOINS", 600)
MOST_ADVICE = env.int("EARPANEL_MOST_ADVICE", 400)
MAX_UPLOAD_BYTES = env.int("EARPANEL_UPLOAD_MB", 4096) * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular_sidecar",
    "annotate.accounts",
    "annotate.jobs",
    "annotate.studies",
    "annotate.teams",
    "annotate.listening",
    "annotate.results",
    "annotate.archive",
    "annotate.workspace",
    "annotate.operations",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotate.operations.logs.log_requests",
    "annotate.security.content_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    # These two come before the CSRF check, which reads the body.
    "annotate.operations.sizes.SizeLimits",
    "annotate.operations.rates.RateLimits",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Every view needs a signed-in researcher unless it says otherwise.
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "annotate.urls"
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]

# A wheel carries the templates and static files inside the package; a checkout, beside it.
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

MEDIA_ROOT = HOME / "media"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "annotate.studies.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if env.str("EARPANEL_S3_BUCKET", ""):
    _require("s3", "storages", "EARPANEL_S3_BUCKET")
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": env.str("EARPANEL_S3_BUCKET"),
            "endpoint_url": _address("EARPANEL_S3_URL", r"https?://\S+", "https://HOST") or None,
            "region_name": env.str("EARPANEL_S3_REGION", None),
            "access_key": env.str("EARPANEL_S3_KEY", None),
            "secret_key": os.environ.get("EARPANEL_S3_SECRET"),
            "max_memory_size": 8 * 2**20,
        },
    }

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "annotate.sqlite",
        "NAME": HOME / "earpanel.sqlite3",
        "OPTIONS": {
            # Writers queue for the lock up front, and a commit is on disk before it returns.
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            " PRAGMA secure_delete=ON; PRAGMA journal_size_limit=67108864",
            "timeout": 30,
        },
    }
}
if database_url := _address(
    "DATABASE_URL",
    r"postgres(ql)?://.*/[^/].*",
    "postgres://USER:PASSWORD@HOST/NAME. For SQLite, unset it",
):
    _require("postgres", "psycopg", "DATABASE_URL")
    DATABASES["default"] = env.db_url_config(database_url) | {"CONN_HEALTH_CHECKS": True}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DATABASES["default"]["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["annotate.api_parsing.JSONParser"],
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "UNICODE_JSON": False,  # an error may quote text that UTF-8 cannot encode
    "EXCEPTION_HANDLER": "annotate.api_errors.explain",
    "DEFAULT_SCHEMA_CLASS": "annotate.workspace.api.operations.Operation",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Earpanel",
    "VERSION": "1",
    "DESCRIPTION": "Researchers send a personal token, made under Account, and raters the key "
    "that joining gave them, each as `Authorization: Bearer …`.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "PREPROCESSING_HOOKS": ["annotate.workspace.api.schema.public_routes"],
    "POSTPROCESSING_HOOKS": [],
}

# Each kind of job: the queue that it waits in, and the function that does it. Every queue has
# its own worker, so that neither a new clip nor a page of results waits behind training.
JOB_KINDS = {
    "upload": ("intake", "annotate.archive.uploads.take_in"),
    "intake": ("intake", "annotate.studies.intake.make_playable"),
    "erase": ("intake", "annotate.archive.deleting.erase"),
    "forget": ("intake", "annotate.archive.forgetting.forget_withdrawn"),
    "report": ("pages", "annotate.results.reports.refresh"),
    "inspect": ("pages", "annotate.results.inspecting.draw"),
    "describe": ("training", "annotate.results.measuring.measure_study"),
    "train": ("training", "annotate.results.training.carry_out"),
    "export": ("training", "annotate.archive.exports.prepare"),
}
# How long a page waits for its job before it shows a progress bar instead.
PAGE_PATIENCE_SECONDS = env.float("EARPANEL_PATIENCE_SECONDS", 3.0)
# On the whole site these run one at a time, in order: votes may be for the clips sent before them.
JOB_KINDS_IN_TURN = ["upload"]
JOB_THREADS = max(1, env.int("EARPANEL_JOB_THREADS", min(os.cpu_count() or 1, 8)))
JOB_LEASE_SECONDS = env.float("EARPANEL_LEASE_SECONDS", 30.0)
JOB_ISOLATION = True
if REDIS_URL := _address("EARPANEL_REDIS_URL", r"(rediss?|unix)://\S+", "redis://HOST/0"):
    _require("redis", "rq", "EARPANEL_REDIS_URL")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "annotate.operations.logs.TokenFreeFormatter",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "annotate": {"level": env.str("EARPANEL_LOG", "warning").upper()},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "_granian": {"handlers": ["console"], "level": "ERROR", "propagate": False},
    },
}
