"""Checks that the rows, the files and their hashes agree. Nothing is changed."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.core.files.storage import default_storage
from django.db.models import Case, F, Sum, When

from bookkeeping.backups.stored_files import stored_files
from bookkeeping.common.storage import chunks_of
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt, Status


@dataclass
class Report:
    checked: int = 0
    problems: list[str] = field(default_factory=list)
    strays: set[str] = field(default_factory=set)  # left by an upload that was never acknowledged


def verify() -> Report:
    report = Report(strays={*_walk("receipts"), *_walk("statements")})
    for stored in stored_files():
        report.checked += 1
        report.strays.discard(stored.name)
        if not default_storage.exists(stored.name):
            report.problems.append(f"{stored}: the file is missing.")
        elif hashlib.sha256(b"".join(chunks_of(stored.name))).hexdigest() != stored.sha256:
            report.problems.append(f"{stored}: the file has changed.")
    for pk, shop_id in Receipt.objects.filter(status=Status.POSTED, posting=None).values_list("pk", "shop"):
        report.problems.append(f"receipt {pk} of shop {shop_id}: it is posted, but has no entry.")
    entries = Entry.objects.annotate(booked=Sum("parts__total_krw", default=0))
    unequal = entries.exclude(booked=Case(When(is_void=False, then=F("total_krw")), default=F("total_krw") * 0))
    for pk, shop_id in unequal.values_list("pk", "shop"):
        report.problems.append(f"entry {pk} of shop {shop_id}: its shares by account do not add up to it.")
    return report


def _walk(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{name}" for name in files)
    for name in folders:
        yield from _walk(f"{folder}/{name}")
