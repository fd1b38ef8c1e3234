"""The files that rows name."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from zipfile import ZipFile

from django.apps import apps as installed
from django.apps.registry import Apps

from bookkeeping.common.lost_files import sha256_of

_OWNERS = ("receipts.Receipt", "statements.Statement")
_LOSSES_LISTED = 100


class StoredFile(NamedTuple):
    owner: str
    pk: int
    shop_id: int
    name: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.owner} {self.pk} of shop {self.shop_id} ({self.name})"

    def is_sound(self, data: bytes | None) -> bool:
        return data is not None and sha256_of(data) == self.sha256


def stored_files(apps: Apps = installed, **where: Any) -> Iterator[StoredFile]:
    for label in _OWNERS:
        model = apps.get_model(label)
        for row in model._base_manager.filter(**where).order_by("pk").values_list("pk", "shop", "file", "sha256"):
            yield StoredFile(str(model._meta.model_name), *row)


def files_named_in(books: ZipFile) -> Iterator[StoredFile]:
    """The same, read from a backup's tables."""
    for label in map(str.lower, _OWNERS):
        with books.open(f"tables/{label}.jsonl") as member:
            for row in map(json.loads, member):
                yield StoredFile(label.partition(".")[2], row["id"], row["shop_id"], row["file"], row["sha256"])


def rows_with_lost_files(names: list[str]) -> list[Any]:
    """The first of the receipts and statements with these files, less those that have been put back since."""
    models = map(installed.get_model, _OWNERS)
    rows = [row for model in models for row in model._base_manager.filter(file__in=names[:_LOSSES_LISTED])]
    return [row for row in rows if row.file_loss()]
