"""Where rows, files and messages live: in the data folder, or on servers."""

from bookkeeping.settings.base import DATA_DIR, env

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "jangbu.sqlite3",
        # IMMEDIATE makes every atomic() a write lock, so none may span OCR or a call to another service.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL;"},
    }
}
if env.str("JANGBU_DATABASE_URL", ""):
    DATABASES["default"] = env.db_url("JANGBU_DATABASE_URL")

MEDIA_ROOT = DATA_DIR / "files"
PREVIEW_DIR = DATA_DIR / "previews"
STORAGES = {
    "default": {"BACKEND": "bookkeeping.common.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

BROKER_URL: str = env.str("JANGBU_BROKER_URL", "") or f"sqla+sqlite:///{(DATA_DIR / 'broker.sqlite3').as_posix()}"

WORKER_THREADS: int = env.int("JANGBU_WORKER_THREADS", 2)
LEASE_SECONDS: int = env.int("JANGBU_LEASE_SECONDS", 30)
