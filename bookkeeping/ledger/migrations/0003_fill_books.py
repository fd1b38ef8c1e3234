"""Gives the entries that exist an account, their parts and their search text."""

from typing import Any

from django.db import migrations

from bookkeeping.ledger import search
from bookkeeping.ledger.shares import shares
from bookkeeping.ledger.values import SIGNED_FIELDS, EntryValues

_ACCOUNTS = {"meal": "welfare", "supplies": "supplies", "transport": "travel", "other": "other"}
_COPIED = ("shop_id", "kind", "evidence", "category", "business_number", "card_last4", "is_sample")


def fill(apps: Any, schema_editor: Any) -> None:
    entries, parts = apps.get_model("ledger", "Entry").objects, apps.get_model("ledger", "Part").objects
    for category, account in _ACCOUNTS.items():
        entries.filter(category=category).update(account=account)
    search.index(entries.iterator(), are_new=True)
    for entry in entries.filter(is_void=False).iterator():
        fields = {name: value for name, value in vars(entry).items() if name in EntryValues.model_fields}
        values = EntryValues(**fields | {name: abs(fields[name]) for name in SIGNED_FIELDS if fields[name]})
        for share in shares(values):
            amounts = {name: values.sign * value for name, value in share._asdict().items() if name.endswith("_krw")}
            parts.create(
                entry=entry,
                day=entry.purchased_on,
                flow="expense",
                account=share.account,
                is_food=share.is_food,
                total_krw=sum(amounts.values()),
                **amounts,
                **{name: getattr(entry, name) for name in _COPIED},
            )


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_books")]
    operations = [
        migrations.RunSQL(
            "CREATE VIRTUAL TABLE ledger_search USING fts5(entry, paper, tokenize='ascii')", "DROP TABLE ledger_search"
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
