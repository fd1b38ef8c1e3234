"""Adds the text of receipts that are posted already to the search."""

from typing import Any

from django.db import migrations

from bookkeeping.receipts.indexing import index_paper


def index(apps: Any, schema_editor: Any) -> None:
    for posting in apps.get_model("receipts", "Posting").objects.select_related("receipt__reading").iterator(50):
        index_paper(posting)


class Migration(migrations.Migration):
    dependencies = [("receipts", "0001_initial"), ("ledger", "0003_fill_books")]
    operations = [migrations.RunPython(index, migrations.RunPython.noop)]
