"""The apps, their templates and languages, and the data folder."""

from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

from bookkeeping import environment
from extraction.ocr.engines import DEFAULT_ENGINE, ENGINES

environment.load_env_file()
env = environ.Env()

PACKAGE = Path(__file__).resolve().parents[1]
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent  # a wheel, or a checkout
DATA_DIR = environment.data_dir()
SECRET_KEY = env.str("JANGBU_SECRET_KEY", "") or environment.secret_key(DATA_DIR)
DEBUG = env.bool("JANGBU_DEBUG", False)

OCR_ENGINE: str = env.str("JANGBU_OCR", "").strip().lower() or DEFAULT_ENGINE
if OCR_ENGINE not in ENGINES:
    raise ImproperlyConfigured(f"JANGBU_OCR must be one of: {', '.join(ENGINES)}.")
MONTHLY_TOKENS: int = env.int("JANGBU_MONTHLY_TOKENS", 1_000_000)

INSTALLED_APPS = [
    "bookkeeping.shops",
    "bookkeeping.form_keys",
    "bookkeeping.phone",
    "bookkeeping.llm",
    "bookkeeping.ledger",
    "bookkeeping.sales",
    "bookkeeping.receipts",
    "bookkeeping.statements",
    "bookkeeping.bank",
    "bookkeeping.arrivals",
    "bookkeeping.tax",
    "bookkeeping.income_tax",
    "bookkeeping.routine",
    "bookkeeping.review",
    "bookkeeping.reports",
    "bookkeeping.chasing",
    "bookkeeping.office",
    "bookkeeping.assistant",
    "bookkeeping.api",
    "bookkeeping.backups",
    "bookkeeping.monitoring",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "ninja",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
ROOT_URLCONF = "bookkeeping.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "bookkeeping.common.filters",
                "bookkeeping.form_keys.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "bookkeeping.llm.context_processors.has_model",
                "bookkeeping.receipts.context_processors.waiting_count",
                "bookkeeping.assistant.context_processors.handoff_counts",
            ],
        },
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FILES = 1000  # above the upload limit, which has a clearer refusal than Django's
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # a long receipt's lines

LANGUAGE_CODE = "ko"
LANGUAGES = [("ko", "한국어"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = ["bookkeeping.formats"]
TIME_ZONE = "Asia/Seoul"
