"""Django's settings, from the environment and then from the site's `settings.env`."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import environ

from annotate import home

HOME = home.location()
environ.Env.read_env(HOME / home.SETTINGS_FILE)
env = environ.Env()

SECRET_KEY = env.str("EARPANEL_SECRET_KEY", "")
DEBUG = False

PUBLIC_URL = env.str("EARPANEL_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("EARPANEL_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
# Links carry tokens, so no request may repeat the path of the page that made it.
SECURE_REFERRER_POLICY = "strict-origin"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "annotate.jobs",
    "annotate.studies",
    "annotate.teams",
    "annotate.listening",
    "annotate.results",
    "annotate.archive",
    "annotate.workspace",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotate.security.content_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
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
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES = {
    "default": {"BACKEND": "annotate.studies.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "earpanel.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue for the lock up front, and a commit is on disk before it returns.
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "timeout": 30,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "UNICODE_JSON": False,  # an error may quote text that UTF-8 cannot encode
    "EXCEPTION_HANDLER": "annotate.api_errors.explain",
}

# Each kind of job: the queue that it waits in, and the function that does it. Every queue has
# its own worker, so that neither a new clip nor a page of results waits behind training.
JOB_KINDS = {
    "upload": ("intake", "annotate.archive.uploads.take_in"),
    "intake": ("intake", "annotate.studies.intake.make_playable"),
    "erase": ("intake", "annotate.archive.deleting.erase"),
    "report": ("pages", "annotate.results.reports.refresh"),
    "inspect": ("pages", "annotate.results.measuring.measure_clip"),
    "describe": ("training", "annotate.results.measuring.measure_study"),
    "train": ("training", "annotate.results.training.carry_out"),
    "export": ("training", "annotate.archive.exports.prepare"),
}
JOB_THREADS = os.cpu_count() or 1

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "annotate.security.TokenFreeFormatter",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
