"""Reads one JANGBU_* variable."""

from django.core.exceptions import ImproperlyConfigured

from bookkeeping.settings.base import env


def text(name: str) -> str:
    return str(env.str(name, "")).strip()


def positive(name: str, default: int) -> int:
    value = text(name) or str(default)
    if not (value.isdecimal() and int(value)):
        raise ImproperlyConfigured(f"{name} must be a whole number above 0.")
    return int(value)
