"""Puts a backup's rows into the database, in one transaction."""

from collections.abc import Callable
from zipfile import ZipFile

from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from bookkeeping.backups import dangling_keys, tables
from bookkeeping.backups.archive import Manifest, apps_after, kept_models
from bookkeeping.backups.dangling_keys import Repair


def load(books: ZipFile, *, require_unused: Callable[[], None] = lambda: None) -> list[Repair]:
    """Replaces every row. The database may have no migration that the backup lacks."""
    manifest = Manifest.of(books)
    _make_tables(set(manifest.migrations))
    models = kept_models(apps_after(manifest.migrations))
    # Both databases check foreign keys at the commit, so the order of tables does not matter.
    with transaction.atomic(), connection.cursor() as cursor:
        require_unused()
        for name, model in models.items():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            with books.open(name) as member:
                tables.load(model, member)
            if model._base_manager.count() != manifest.rows[name]:
                raise ValueError(f"{name} is incomplete")
        repairs = dangling_keys.mend(models.values())
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    ContentType.objects.clear_cache()
    return repairs


def _make_tables(wanted: set[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if plan := [(step, False) for step, _back in steps if (step.app_label, step.name) in wanted]:
        executor.migrate([], plan=plan)
