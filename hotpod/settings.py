"""Django's settings, safe with nothing configured. docs/settings.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from environ import Env

from hotpod.config.api import REST_FRAMEWORK as REST_FRAMEWORK
from hotpod.config.api import SPECTACULAR_SETTINGS as SPECTACULAR_SETTINGS
from hotpod.config.environment import read_environment
from hotpod.config.folders import ASSETS, PRIVATE_MARK, data_folder, private_file, stored_secret
from launchpad import limits
from launchpad.sealing.chain import QUICKNET, read_chain
from launchpad.sealing.relays import QUICKNET_RELAYS

env = read_environment()
DATA_DIR = data_folder()

# Identity

SECRET_KEY = env.HOTPOD_SECRET_KEY or stored_secret(DATA_DIR / "secret.key")
SIGNING_KEY = env.HOTPOD_SIGNING_KEY or stored_secret(DATA_DIR / "signing.key")

# `hotpod serve` leaves its address here, so that other commands can print links.
URL_FILE = DATA_DIR / "url"
_served_at = URL_FILE.read_text() if URL_FILE.exists() else "http://127.0.0.1:8000"
SITE_URL: str = (env.HOTPOD_URL or _served_at).rstrip("/")
PREVIEW_DOMAIN: str = env.HOTPOD_PREVIEW_DOMAIN

# Read these through accounts.admission.site_is_private().
PRIVATE: bool = env.HOTPOD_PRIVATE
PRIVATE_FILE = DATA_DIR / PRIVATE_MARK
if PRIVATE:  # So that a later start, or a backup, that lacks the variable publishes nothing.
    private_file(PRIVATE_FILE)

# Outside services

DATABASES: dict[str, dict[str, Any]]
if env.DATABASE_URL:
    _database = Env.db_url_config(env.DATABASE_URL, engine="django.db.backends.postgresql")
    # A machine that vanishes must neither keep a pod's lock, nor be waited for while a lease is
    # held. TCP alone would take hours to notice.
    _database["OPTIONS"] = {
        # Compiling a page's query, as PostgreSQL would, takes far longer than running it.
        "options": "-c idle_in_transaction_session_timeout=30s -c jit=off",
        "connect_timeout": 10,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 30_000,
    } | _database.get("OPTIONS", {})
    DATABASES = {"default": _database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file(DATA_DIR / "hotpod.sqlite3"),
        }
    }
    # IMMEDIATE takes the write lock at BEGIN, which stands in for locking a chain's row.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL",
    }

STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "ledger.storage.AtomicFileStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := env.HOTPOD_S3_BUCKET:
    # boto3 reads its key, region and endpoint from its own AWS_* variables.
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": _bucket, "use_threads": False},
    }

REDIS_URL: str = env.REDIS_URL
REDIS_PASSWORD: str = env.HOTPOD_REDIS_PASSWORD

DRAND_CHAIN = read_chain(env.HOTPOD_DRAND_CHAIN) if env.HOTPOD_DRAND_CHAIN else QUICKNET
DRAND_RELAYS: list[str] = env.HOTPOD_DRAND_RELAYS or list(QUICKNET_RELAYS)

GITHUB_URL = "https://github.com"
GITHUB_API_URL = "https://api.github.com"
GITHUB_APP_FILE = Path(env.HOTPOD_GITHUB_APP or DATA_DIR / "github-app.json")
GITHUB_MACHINE_TOKEN: str = env.HOTPOD_GITHUB_MACHINE_TOKEN

MAIL_IS_CONFIGURED = bool(env.EMAIL_URL)
if MAIL_IS_CONFIGURED:
    vars().update(Env.email_url_config(env.EMAIL_URL))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.HOTPOD_MAIL_FROM or f"hotpod@{urlsplit(SITE_URL).hostname}"

# Django

DEBUG = env.HOTPOD_DEBUG
ROOT_URLCONF = "hotpod.urls"
AUTH_USER_MODEL = "accounts.Account"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
APPEND_SLASH = False
LOGIN_URL = "/sign-in"

INSTALLED_APPS = [
    "hotpod",
    "hotpod.mail",
    "hotpod.previews",
    "hotpod.race",
    "points",
    "judging",
    "replays",
    "rounds",
    "accounts",
    "ledger",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.github",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "hotpod.web.previews.serve_previews",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "hotpod.web.middleware.log_requests",
    "csp.middleware.CSPMiddleware",
    "hotpod.web.middleware.admit_requests",
    "hotpod.web.forms_once.forms_act_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "hotpod.web.privacy.guard_private_site",
    "allauth.account.middleware.AccountMiddleware",
    "hotpod.pages.problems.ProblemPageMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hotpod.pages.context.site",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "hotpod.templatetags.badges",
                "hotpod.templatetags.links",
                "hotpod.templatetags.paging",
                "hotpod.templatetags.avatars",
                "hotpod.templatetags.prose",
                "hotpod.templatetags.times",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Logs and metrics

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "hotpod.config.logs.PlainFormatter"},
        "json": {"()": "hotpod.config.logs.JsonFormatter"},
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": env.HOTPOD_LOG_FORMAT,
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},  # Refusals are not logged.
        **{name: {"level": env.HOTPOD_LOG_LEVEL.upper()} for name in ("hotpod", "ledger")},
    },
}
METRICS_TOKEN: str = env.HOTPOD_METRICS_TOKEN
ALIVE_FILE: str = env.HOTPOD_ALIVE_FILE

# Safety

_site = urlsplit(SITE_URL)
ALLOWED_HOSTS = [_site.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"]
CSRF_FAILURE_VIEW = "hotpod.pages.problems.stale_form"
REQUESTS_A_MINUTE = {
    "caller": limits.REQUESTS_A_MINUTE_BY_CALLER,
    "address": limits.REQUESTS_A_MINUTE_BY_ADDRESS,
}
# The site does not speak TLS itself, so an https address means that a proxy stands before it.
PROXIES: int = int(_site.scheme == "https") if env.HOTPOD_PROXIES is None else env.HOTPOD_PROXIES
if _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# HSTS for subdomains, and preloading, bind names that may not be this site's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'", GITHUB_URL],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

# Signing in with GitHub

LOGIN_REDIRECT_URL = "/me"
SOCIALACCOUNT_ADAPTER = "accounts.github_sign_in.GitHubAdapter"
SOCIALACCOUNT_ONLY = True
SOCIALACCOUNT_QUERY_EMAIL = False
ACCOUNT_EMAIL_VERIFICATION = "none"
