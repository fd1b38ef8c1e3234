"""Fills an empty database and storage from a backup. If it fails they stay empty of rows, and it can be run again."""

import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from bookkeeping import commands
from bookkeeping.backups import tables
from bookkeeping.backups.archive import Manifest, apps_after, kept_models
from bookkeeping.backups.stored_files import stored_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.models import User


def restore(path: Path) -> Manifest:
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.of(archive)
            _make_tables(manifest)
            _fill(archive, manifest)
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise RefusedError(f"{path} is damaged, or is not a backup that this release can read.") from error
    commands.migrate()
    return manifest


def _make_tables(manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    applied, wanted = executor.loader.applied_migrations.keys(), set(manifest.migrations)
    if not executor.loader.graph.nodes.keys() >= wanted:
        raise RefusedError("this backup is from a later release of Jangbu. Install that one.")
    has_users = User._meta.db_table in connection.introspection.table_names() and User.objects.exists()
    if has_users or not applied <= wanted:
        raise RefusedError("the database is in use. Restore into an empty data folder, or an empty database.")
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], plan=[(step, False) for step, _back in steps if (step.app_label, step.name) in wanted])


@transaction.atomic
def _fill(archive: ZipFile, manifest: Manifest) -> None:
    """Both databases check foreign keys at the commit, so the order of tables does not matter."""
    apps = apps_after(manifest.migrations)
    models = kept_models(apps)
    apps.get_model("contenttypes.ContentType")._base_manager.all().delete()  # and the permissions that Django made
    for name, model in models.items():
        with archive.open(name) as member:
            tables.load(model, member)
        if model._base_manager.count() != manifest.rows[name]:
            raise ValueError(f"{name} is incomplete")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    for name in {each.name for each in stored_files(apps)} - set(manifest.missing):
        data = archive.read(f"files/{name}")
        default_storage.delete(name)
        default_storage.save(name, ContentFile(data))
