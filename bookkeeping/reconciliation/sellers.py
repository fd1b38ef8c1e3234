"""A photo's seller, set against the names that the shop's own books and lists have for its business number."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.identity import name_key
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.values import EntryValues
from bookkeeping.receipts.models import Posting, Receipt
from bookkeeping.reconciliation.neighbourhood import spending_rows
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import State
from extraction.reader.names import likeness

DOUBTFUL_NAME = "merchant_unclear"  # the reader's finding
_MOST_ENTRIES = 200  # the seller's latest are enough to go by


def is_doubtful(name: str, stored_findings: Iterable[dict[str, Any]]) -> bool:
    """Whether this is the very name that the reader was unsure of."""
    doubted = (each["values"]["merchant"] for each in stored_findings if each["code"] == DOUBTFUL_NAME)
    return bool(name) and name_key(name) in map(name_key, doubted)


def name_for(receipt: Receipt, read_name: str, business_number: str) -> str:
    """The name to book a receipt under. Its stored reading stays as it was made.

    The books know 123-45-67891 as 달토끼 분식. A photo with that number that was read as 달토기 분식 takes the known
    name, and so does one whose name is doubtful or missing. A clear reading of another name stands, and so does one of
    another branch: a chain's branches share a number, and a gateway's number is on the slips of many shops.
    """
    if receipt.is_sample:
        return read_name
    is_unsure = not read_name or is_doubtful(read_name, receipt.stored_findings)
    return _known_name(receipt.shop, business_number, read_name, is_unsure=is_unsure) or read_name


def with_known_name(receipt: Receipt, values: EntryValues) -> EntryValues:
    return values.but(merchant=name_for(receipt, values.merchant, values.business_number))


def _known_name(shop: Shop, business_number: str, read_name: str, *, is_unsure: bool) -> str | None:
    if business_number in ("", shop.business_number):
        return None
    given, read_clearly = _names_of(shop, business_number)
    if name_key(read_name) in map(name_key, given):
        return read_name
    # One clear reading is no better than another.
    known = [*given, *read_clearly] if is_unsure else given
    alike = [name for name in known if likeness.may_be_misread_as(name, read_name, badly=is_unsure)]
    if alike or not is_unsure:
        return next(iter(alike), None)
    return likeness.sole_seller(known, read_name)


def _names_of(shop: Shop, business_number: str) -> tuple[list[str], list[str]]:
    """Those that a person typed or else a list gave, and those that were read clearly. The commonest come first."""
    numbered = shop.entries.counted().spending().filter(business_number=business_number, is_sample=False)
    entries = list(numbered.exclude(merchant="").order_by("-pk").only("merchant", "typed", "shop")[:_MOST_ENTRIES])
    typed = [entry.merchant for entry in entries if "merchant" in entry.typed]

    rows = spending_rows(shop).filter(business_number=business_number).exclude(merchant="")
    # Two queries, since each has an index of its own.
    listed = [
        *rows.filter(entry__in=entries).values_list("merchant", flat=True),
        *rows.filter(state__in=(State.OPEN, State.ASKED, State.TWIN)).values_list("merchant", flat=True),
    ]

    photos = Posting.objects.filter(entry__in=[entry for entry in entries if "merchant" not in entry.typed])
    read_clearly = [
        name
        for name, findings in photos.values_list("entry__merchant", "receipt__stored_findings")
        if not is_doubtful(name, findings)
    ]
    return [*_commonest_first(typed), *_commonest_first(listed)], _commonest_first(read_clearly)


def _commonest_first(names: Sequence[str]) -> list[str]:
    return [name for name, _count in Counter(names).most_common()]


def needs_a_look(receipt: Receipt, name: str, business_number: str) -> bool:
    """The name is still the doubtful reading, and neither a seller rule nor the books bear it out."""
    if not is_doubtful(name, receipt.stored_findings):
        return False
    rule = Defaults(receipt.shop).find(business_number, name)
    if rule and rule.name == name:
        return False
    known = _known_name(receipt.shop, business_number, name, is_unsure=True)
    return name_key(known or "") != name_key(name)


def has_doubtful_name(entry: Entry) -> bool:
    """Until a person corrects or confirms it, or other evidence of the purchase gives the same name."""
    if "merchant" in entry.typed or entry.is_void:
        return False
    listed = entry.statement_rows.values_list("merchant", flat=True)
    if name_key(entry.merchant) in map(name_key, listed):
        return False
    receipts = entry.shop.receipts.filter(posting__entry=entry)
    return any(needs_a_look(receipt, entry.merchant, entry.business_number) for receipt in receipts)


@transaction.atomic
def confirm_name(entry: Entry, *, user: User, seen_revision: int) -> None:
    """The person says that the name is right. It now counts as typed, here and for the seller's later receipts."""
    entry = ledger.lock_editable(entry, seen_revision)
    ledger.amend_entries(entry.shop, {entry.pk: {"merchant": entry.merchant}}, user=user)
