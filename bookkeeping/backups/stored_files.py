"""The files that rows name."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.apps import apps as installed
from django.apps.registry import Apps

_OWNERS = ("receipts.Receipt", "statements.Statement")


class StoredFile(NamedTuple):
    owner: str
    pk: int
    shop_id: int
    name: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.owner} {self.pk} of shop {self.shop_id} ({self.name})"


def stored_files(apps: Apps = installed, **where: Any) -> Iterator[StoredFile]:
    for label in _OWNERS:
        model = apps.get_model(label)
        for row in model._base_manager.filter(**where).order_by("pk").values_list("pk", "shop", "file", "sha256"):
            yield StoredFile(str(model._meta.model_name), *row)
