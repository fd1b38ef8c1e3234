"""Logs and metrics."""

from django.core.exceptions import ImproperlyConfigured

from bookkeeping.settings.base import env

METRICS_TOKEN: str = env.str("JANGBU_METRICS_TOKEN", "").strip()

_FORMATTERS = {
    "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
    "json": {
        "()": "pythonjsonlogger.json.JsonFormatter",
        "fmt": ["levelname", "name", "process", "message"],
        "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
        "timestamp": "time",
    },
}
_format = env.str("JANGBU_LOG_FORMAT", "").strip().lower() or "plain"
if _format not in _FORMATTERS:
    raise ImproperlyConfigured("JANGBU_LOG_FORMAT must be plain or json.")
_level = env.str("JANGBU_LOG_LEVEL", "").strip().upper() or "WARNING"
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"):
    raise ImproperlyConfigured("JANGBU_LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": _FORMATTERS,
    "filters": {"discreet": {"()": "bookkeeping.common.logs.Discreet"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": _format, "filters": ["discreet"]}},
    # Below WARNING, libraries log whole requests, with receipt text and keys.
    "root": {"handlers": ["console"], "level": "WARNING" if _level in ("DEBUG", "INFO") else _level},
    "loggers": {
        "bookkeeping": {"level": _level},
        "extraction": {"level": _level},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
