import zipfile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import call_command

from bookkeeping.backups.stored_files import stored_files
from tests.bookkeeping.factories import item


@pytest.fixture(autouse=True)
def real_commits(transactional_db):
    """A backup reads in a transaction of its own."""


@pytest.fixture
def receipts(read):
    """Three that are posted."""
    return [read(total_krw=total, items=[item("국수", total)]) for total in (1_000, 2_000, 3_000)]


@pytest.fixture
def lose_the_disk():
    def lose():
        for stored in list(stored_files()):
            default_storage.delete(stored.name)
        call_command("flush", interactive=False)

    return lose


@pytest.fixture
def books():
    """What must come back."""
    labels = ("shops.User", "shops.Shop", "ledger.Entry", "ledger.Part", "ledger.Revision", "receipts.Receipt")
    return lambda: {label: list(apps.get_model(label).objects.order_by("pk").values()) for label in labels}


@pytest.fixture
def rewrite():
    """Changes a backup's members, as if they had been so when it was made."""

    def rewrite_zip(path, change):
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        change(members)
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data)

    return rewrite_zip
