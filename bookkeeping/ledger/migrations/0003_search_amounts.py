"""Indexes stored entries again, with their channel and their whole numbers.

The index is derived data, so this uses today's tokens and not a frozen copy of them.
"""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from bookkeeping.ledger.search import entry_tokens, number_tokens

_BATCH = 500


def index_again(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    search_texts = apps.get_model("ledger", "SearchText").objects
    postings = apps.get_model("receipts", "Posting").objects.exclude(receipt__reading=None)
    entry_ids = list(search_texts.values_list("pk", flat=True))
    for start in range(0, len(entry_ids), _BATCH):
        rows = search_texts.select_related("entry").in_bulk(entry_ids[start : start + _BATCH])
        for row in rows.values():
            row.own = entry_tokens(row.entry)
        # The stored pairs have lost the spaces between numbers, so these come from the readings.
        for entry_id, pages in postings.filter(entry__in=rows).values_list("entry", "receipt__reading__ocr_pages"):
            rows[entry_id].paper += " " + number_tokens(_printed_lines(pages))
        search_texts.bulk_create(
            rows.values(), update_conflicts=True, unique_fields=["entry"], update_fields=["own", "paper"]
        )


def _printed_lines(pages: list[dict[str, Any]]) -> list[str]:
    return ["".join(char[0] for char in line["chars"]) for page in pages for line in page["lines"]]


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_search_index"), ("receipts", "0003_fair_queue")]
    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
