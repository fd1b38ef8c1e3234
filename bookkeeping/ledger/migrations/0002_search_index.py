"""SQLite drops these triggers whenever a migration rebuilds ``ledger_searchtext``: such a migration must add them again."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_ADD = "INSERT INTO ledger_search (rowid, own, paper) VALUES (new.entry_id, new.own, new.paper);"
_REMOVE = (
    "INSERT INTO ledger_search (ledger_search, rowid, own, paper) VALUES ('delete', old.entry_id, old.own, old.paper);"
)
_STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE ledger_search USING fts5 (own, paper, content='ledger_searchtext', content_rowid='entry_id', tokenize='ascii')",
        f"CREATE TRIGGER ledger_search_insert AFTER INSERT ON ledger_searchtext BEGIN {_ADD} END",
        f"CREATE TRIGGER ledger_search_delete AFTER DELETE ON ledger_searchtext BEGIN {_REMOVE} END",
        f"CREATE TRIGGER ledger_search_update AFTER UPDATE ON ledger_searchtext WHEN old.own != new.own OR old.paper != new.paper BEGIN {_REMOVE} {_ADD} END",
    ],
    "postgresql": ["CREATE INDEX ledger_search ON ledger_searchtext USING gin (string_to_array(own || paper, ' '))"],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in _STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
