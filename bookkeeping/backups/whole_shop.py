"""All that one shop has, to take away or to delete. A new table is found by its keys, without being listed."""

import shutil
from collections.abc import Iterator
from datetime import date
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import SET_NULL, F, QuerySet
from django.utils.translation import gettext as _

from bookkeeping.api.models import EntryKey, Token, UploadKey
from bookkeeping.backups import tables
from bookkeeping.backups.stored_files import stored_files
from bookkeeping.common.checked_zip import CheckedZip
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import DaySum, SearchText
from bookkeeping.reports.exports.book import ledger_csv
from bookkeeping.reports.exports.rows import Books
from bookkeeping.shops.models import Invitation, Shop, User
from bookkeeping.tax.selectors import years
from extraction.imaging import extension_of

_NOT_EXPORTED = (Token, UploadKey, EntryKey, Invitation, DaySum, SearchText)  # credentials, and indexes
_LIST_ENDINGS = ("xlsx", "xls", "csv", "pdf", "zip")  # not one that a browser opens, as a secure mail may be forged


def rows_of(shop: Shop) -> list[QuerySet[Any]]:
    """A table comes before those that it points at."""
    keys: dict[Any, list[Any]] = {
        model: [key for key in model._meta.fields if key.related_model not in (None, model) and _binds(key)]
        for model in apps.get_models(include_auto_created=True)
    }
    parents = {model: [key.related_model for key in its_keys] for model, its_keys in keys.items()}
    paths: dict[Any, str] = {Shop: "pk"}
    for model in TopologicalSorter(parents).static_order():
        ways = [f"{key.name}__{paths[key.related_model]}" for key in keys[model] if _leads_to(key, paths)]
        if ways:
            paths[model] = min(ways, key=lambda way: way.count("__"))
    return [model._base_manager.filter(**{path: shop.pk}) for model, path in reversed(paths.items())]


def _binds(key: Any) -> bool:
    return key.remote_field.on_delete is not SET_NULL


def _leads_to(key: Any, known: dict[Any, str]) -> bool:
    return key.related_model in known and not key.null


def export(shop: Shop) -> Iterator[bytes]:
    download = CheckedZip(list_of_losses="찾지 못한 파일.txt")
    archive = download.archive
    for year in years(shop):
        books = Books(shop, date(year, 1, 1), date(year, 12, 31))
        archive.add(ledger_csv(books), f"전체 거래 {year}.csv", compress_type=ZIP_DEFLATED)
    for rows in rows_of(shop):
        if rows.model not in _NOT_EXPORTED:
            lines = tables.dump(_with_people_named(rows))
            archive.add(lines, f"tables/{rows.model._meta.label_lower}.jsonl", compress_type=ZIP_DEFLATED)
    for stored, sha256, name in _files(shop):
        download.add_stored(stored, sha256, name)
    yield from download


def _with_people_named(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Puts ``made_by_email`` beside ``made_by_id``, and so on. Nothing else of an account is exported."""
    people = [key.name for key in rows.model._meta.fields if key.related_model is User]
    named: QuerySet[Any] = rows.annotate(**{f"{name}_email": F(f"{name}__email") for name in people})
    return named


def _files(shop: Shop) -> Iterator[tuple[str, str, str]]:
    """Each one's stored name, its hash, and its name in the zip."""
    for pk, stored, sha256, media_type in shop.receipts.values_list("pk", "file", "sha256", "media_type"):
        yield stored, sha256, f"receipts/{pk}.{extension_of(media_type)}"
    for pk, stored, sha256, name in shop.statements.values_list("pk", "file", "sha256", "name"):
        extension = name.rpartition(".")[2].lower()
        yield stored, sha256, f"statements/{pk}.{extension if extension in _LIST_ENDINGS else 'txt'}"


def delete(shop: Shop, *, user: User, typed_name: str, password: str) -> None:
    """The rows go first: a file without a row is harmless, and a row without its file is not."""
    if clean_text(typed_name) != shop.name or not user.check_password(password):
        raise RefusedError(_("The shop's name or the password is wrong. Nothing was deleted."))
    with transaction.atomic():
        lock_shop(shop.pk)
        names = [each.name for each in stored_files(shop=shop)]
        for rows in rows_of(shop):
            rows.delete()
    for name in names:
        default_storage.delete(name)
    shutil.rmtree(Path(settings.PREVIEW_DIR, str(shop.pk)), ignore_errors=True)
