"""Checks that the rows, the files and their hashes agree, and that the books keep their rules. Nothing is changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.core.files.storage import default_storage

from bookkeeping.backups.stored_files import stored_files
from bookkeeping.common.lost_files import loss_of
from bookkeeping.ledger import auditing
from bookkeeping.receipts.models import Receipt, Status
from bookkeeping.shops.models import Shop


@dataclass
class Report:
    checked: int = 0
    problems: list[str] = field(default_factory=list)
    violations: list[str] = field(default_factory=list)  # the problems that an owner settles in the app
    strays: set[str] = field(default_factory=set)  # left by an upload that was never acknowledged


def verify() -> Report:
    report = Report(strays={*_walk("receipts"), *_walk("statements")})
    for stored in stored_files():
        report.checked += 1
        report.strays.discard(stored.name)
        if loss := loss_of(stored.name, stored.sha256):
            report.problems.append(f"{stored}: the file {'is missing' if loss.is_missing else 'has changed'}.")
    for pk, shop_id in Receipt.objects.filter(status=Status.POSTED, posting=None).values_list("pk", "shop"):
        report.problems.append(f"receipt {pk} of shop {shop_id}: it is posted, but has no entry.")
    for shop_id in Shop.objects.values_list("pk", flat=True):
        report.problems += auditing.wrong_copies(shop_id)
        report.violations += auditing.violations(shop_id)
    report.problems += report.violations
    return report


def _walk(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{name}" for name in files)
    for name in folders:
        yield from _walk(f"{folder}/{name}")
