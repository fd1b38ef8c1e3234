"""Where rows, files and messages live: in the data folder, or on servers. See docs/operations.md."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from bookkeeping.common import sqlite
from bookkeeping.settings import tls, variables
from bookkeeping.settings.base import DATA_DIR, env


def _url(name: str, *schemes: str) -> str:
    url = variables.text(name)
    if url and urlsplit(url).scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{each}://' for each in schemes)}.")
    scheme, separator, rest = url.partition(":")
    return scheme.lower() + separator + rest


DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "jangbu.sqlite3",
        "OPTIONS": {
            "factory": sqlite.Connection,
            # IMMEDIATE makes every atomic() a write lock, so none may span OCR or a call to another service.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL;",
        },
    }
}
if _database := _url("JANGBU_DATABASE_URL", "postgres", "postgresql"):
    _server = {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True} | env.db_url_config(_database)
    # Without these, a server that vanishes holds a thread for as long as TCP keeps trying.
    _patience = {"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 30_000}
    DATABASES["default"] = _server | {"OPTIONS": _patience | _server.get("OPTIONS", {})}

MEDIA_ROOT = DATA_DIR / "files"
PREVIEW_DIR = DATA_DIR / "previews"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "bookkeeping.common.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := variables.text("JANGBU_S3_BUCKET"):
    STORAGES["default"] = {
        "BACKEND": "bookkeeping.common.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "location": variables.text("JANGBU_S3_PREFIX").strip("/"),
            "endpoint_url": _url("JANGBU_S3_ENDPOINT", "https", "http") or None,
            "region_name": variables.text("JANGBU_S3_REGION") or None,
            "access_key": variables.text("JANGBU_S3_ACCESS_KEY") or None,
            "secret_key": variables.text("JANGBU_S3_SECRET_KEY") or None,
        },
    }

BROKER_URL = _url("JANGBU_BROKER_URL", "redis", "rediss", "amqp", "amqps")
BROKER_URL = BROKER_URL or f"sqla+sqlite:///{(DATA_DIR / 'broker.sqlite3').as_posix()}"
if _broker_ca := variables.text("JANGBU_BROKER_CA"):
    tls.require_ca_file(_broker_ca, BROKER_URL)
if BROKER_URL.startswith("rediss:"):
    BROKER_URL = tls.checked_redis_url(BROKER_URL, _broker_ca)
BROKER_USE_SSL = tls.checked_amqp_options(BROKER_URL, _broker_ca) if BROKER_URL.startswith("amqps:") else False

# Rate limits count in the cache, so web processes must share it.
CACHES: dict[str, dict[str, Any]] = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
if BROKER_URL.startswith("redis"):
    CACHES["default"] = {
        "BACKEND": "bookkeeping.common.cache.ForgivingRedisCache",
        "LOCATION": BROKER_URL,
        "KEY_PREFIX": "jangbu",
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }
elif _database:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "jangbu_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
CACHES["default"]["KEY_FUNCTION"] = "bookkeeping.common.clock.cache_key"

WEB_THREADS = variables.positive("JANGBU_WEB_THREADS", 4)
WORKER_THREADS = variables.positive("JANGBU_WORKER_THREADS", 2)
LEASE_SECONDS = variables.positive("JANGBU_LEASE_SECONDS", 30)
