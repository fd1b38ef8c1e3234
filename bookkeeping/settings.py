"""Django settings. Everything that an operator may change is a JANGBU_* variable: see docs/configuration.md."""

from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from bookkeeping import environment
from extraction.ocr.engines import DEFAULT_ENGINE, ENGINES

environment.load_env_file()
env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent  # a wheel, or a checkout
DATA_DIR = environment.data_dir()
SECRET_KEY = env.str("JANGBU_SECRET_KEY", "") or environment.secret_key(DATA_DIR)
DEBUG = env.bool("JANGBU_DEBUG", False)

OCR_ENGINE: str = env.str("JANGBU_OCR", "").strip().lower() or DEFAULT_ENGINE
if OCR_ENGINE not in ENGINES:
    raise ImproperlyConfigured(f"JANGBU_OCR must be one of: {', '.join(ENGINES)}.")
WORKER_THREADS: int = env.int("JANGBU_WORKER_THREADS", 2)
LEASE_SECONDS: int = env.int("JANGBU_LEASE_SECONDS", 30)
MONTHLY_TOKENS: int = env.int("JANGBU_MONTHLY_TOKENS", 1_000_000)

PUBLIC_URL: str = env.str("JANGBU_PUBLIC_URL", "").strip().rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise ImproperlyConfigured("JANGBU_PUBLIC_URL must look like https://books.example.com, with no path.")
ALLOWED_HOSTS = ["*"]  # common.middleware.known_hosts narrows this to IP addresses and HOST_NAMES
HOST_NAMES: list[str] = ["localhost", ".local", *filter(None, [_public.hostname])]
HOST_NAMES += [name.strip() for name in env.list("JANGBU_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.lower()] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
# Cookies ignore ports, so Django's default names would clash with any other Django app on this machine.
SESSION_COOKIE_NAME = "jangbu_session"
LANGUAGE_COOKIE_NAME = "jangbu_language"
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("JANGBU_PROXY_COUNT", 0)

INSTALLED_APPS = [
    "bookkeeping.shops",
    "bookkeeping.llm",
    "bookkeeping.ledger",
    "bookkeeping.receipts",
    "bookkeeping.statements",
    "bookkeeping.tax",
    "bookkeeping.reports",
    "allauth",
    "allauth.account",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "bookkeeping.common.middleware.known_hosts",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "bookkeeping.common.middleware.chosen_language",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "bookkeeping.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "bookkeeping.common.filters"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "bookkeeping.receipts.context_processors.waiting_count",
            ],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "jangbu.sqlite3",
        # IMMEDIATE makes every atomic() a write lock, so none may span OCR or a call to another service.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL;"},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
PREVIEW_DIR = DATA_DIR / "previews"
STORAGES = {
    "default": {"BACKEND": "bookkeeping.common.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FILES = 1000  # above the upload limit, which has a clearer refusal than Django's
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # a long receipt's lines

AUTH_USER_MODEL = "shops.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "bookkeeping.shops.adapter.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[장부] "
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True

SENDS_MAIL = bool(env.str("JANGBU_EMAIL_URL", ""))
if SENDS_MAIL:
    if not PUBLIC_URL:
        raise ImproperlyConfigured("JANGBU_EMAIL_URL needs JANGBU_PUBLIC_URL, for the links in the mail.")
    globals().update(env.email_url("JANGBU_EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("JANGBU_EMAIL_FROM", f"jangbu@{_public.hostname or 'localhost'}")
EMAIL_TIMEOUT = 20

LANGUAGE_CODE = "ko"
LANGUAGES = [("ko", "한국어"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "Asia/Seoul"

BROKER_URL: str = env.str("JANGBU_BROKER_URL", "") or f"sqla+sqlite:///{(DATA_DIR / 'broker.sqlite3').as_posix()}"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("JANGBU_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # At DEBUG the vendors' SDKs log whole requests, receipt text included.
        **{name: {"level": "WARNING"} for name in ("openai", "anthropic", "google_genai", "httpx2", "httpcore2")},
    },
}
