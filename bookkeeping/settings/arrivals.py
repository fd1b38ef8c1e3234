"""The mailbox and the watched folder. See docs/arrivals.md."""

import os
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from bookkeeping.settings import variables
from bookkeeping.settings.base import DATA_DIR


def _shop_number(name: str) -> int | None:
    return variables.positive(name, 0) if variables.text(name) else None


IMAP_HOST = variables.text("JANGBU_IMAP_HOST")
IMAP_PORT = variables.positive("JANGBU_IMAP_PORT", 993)
IMAP_USER = variables.text("JANGBU_IMAP_USER")
IMAP_PASSWORD = os.environ.get("JANGBU_IMAP_PASSWORD", "")  # django-environ would take a leading $ for a variable
IMAP_CA = variables.text("JANGBU_IMAP_CA")
IMAP_ADDRESS = variables.text("JANGBU_IMAP_ADDRESS") or IMAP_USER
IMAP_FOLDER = variables.text("JANGBU_IMAP_FOLDER") or "INBOX"
IMAP_SHOP = _shop_number("JANGBU_IMAP_SHOP")
IMAP_SECONDS = variables.positive("JANGBU_IMAP_SECONDS", 60)
if IMAP_HOST:
    if not (IMAP_USER and IMAP_PASSWORD):
        raise ImproperlyConfigured("JANGBU_IMAP_HOST needs JANGBU_IMAP_USER and JANGBU_IMAP_PASSWORD.")
    if "@" not in IMAP_ADDRESS:
        raise ImproperlyConfigured("Put the mailbox's address, such as receipts@example.com, in JANGBU_IMAP_ADDRESS.")
    if IMAP_CA and not Path(IMAP_CA).is_file():
        raise ImproperlyConfigured(f"JANGBU_IMAP_CA names {IMAP_CA}, which is not a file.")

WATCH_DIR = Path(_watched).expanduser().resolve() if (_watched := variables.text("JANGBU_WATCH_DIR")) else None
WATCH_SHOP = _shop_number("JANGBU_WATCH_SHOP")
if WATCH_DIR and DATA_DIR.is_relative_to(WATCH_DIR):
    raise ImproperlyConfigured("JANGBU_WATCH_DIR must not hold the data folder. Choose a folder for receipts alone.")
