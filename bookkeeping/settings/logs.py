"""Logs and metrics."""

from bookkeeping.settings.base import env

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
