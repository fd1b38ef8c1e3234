"""The entries that are made from bank rows, and their giving way when another record shows the same money."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import refunds
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import Account, is_account
from bookkeeping.ledger.models import Entry, Evidence, Kind
from bookkeeping.ledger.values import TAX_FIGURES, EntryValues
from bookkeeping.reconciliation import trust
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import StatementRow

_CHOICES = ("account", "lines")
_FOLLOWED = (*_CHOICES, *TAX_FIGURES, "vehicle_id", "exempt_is_food", "vat_override", "hometax_vat")


def values_of(row: StatementRow, account: str = "") -> EntryValues:
    """For the part of the row that pays nothing else. ``account`` replaces the one that the row means."""
    account = account or (row.meaning if is_account(row.meaning) else "")
    total_krw = abs(row.amount_krw - row.settled_krw)
    values = trust.piece_of(row).values.but(total_krw=total_krw, merchant=row.merchant or row.method, account=account)
    if account == Account.OTHER_INCOME:  # a subsidy or an insurer's payment bears no VAT
        return values.but(kind="sale", evidence=Evidence.TRANSFER.value, tax_free_krw=total_krw, category="other")
    return values


def post(shop: Shop, rows: Sequence[StatementRow], user: User, account: str = "") -> list[Entry]:
    """One entry for each row, in their order."""
    many = [values_of(row, "" if row.meaning == Account.OTHER_INCOME else account) for row in rows]
    entries = ledger.post_from_bank(shop, many, user=user)
    follow_purchases(shop, entries)
    return entries


def follow_purchases(shop: Shop, entries: Iterable[Entry]) -> None:
    """Gives the refunds among them the account and VAT that their purchases have now. What a person typed stays.

    A refund is not linked to its purchase, so that the seller's own cancellation still finds all of that left.
    """
    returns = [entry for entry in entries if entry.kind == Kind.REFUND and not (entry.is_void or entry.refund_of_id)]
    blanks = [EntryValues(**refund.values.model_dump(exclude=set(_FOLLOWED))) for refund in returns]
    for refund, found in zip(returns, refunds.linked(shop, blanks, is_sample=False), strict=True):
        found = found.but(account=found.account or refund.account)
        values = refund.values.but(**{name: getattr(found, name) for name in _FOLLOWED if name not in refund.typed})
        if values != refund.values:
            with suppress(RefusedError), transaction.atomic():  # its period is closed
                ledger.follow_evidence(shop, [(refund, values)], user=None, reason=_("Its purchase was found"))


def withdraw(shop: Shop, entry: Entry) -> bool:
    """Takes it out of the totals, or says that it cannot be."""
    try:
        with transaction.atomic():
            linked = [(refund, refund.values.but(refund_of_id=None)) for refund in refunds.refunds_of(entry)]
            ledger.follow_evidence(shop, linked, user=None, reason=_reason())
            ledger.void_entries(shop, [entry.pk], user=None, reason=_reason())
    except RefusedError:
        return False
    entry.refresh_from_db()
    return True


def pass_choices_on(shop: Shop, entry: Entry, successor_id: int) -> None:
    """The account and split that a person chose go to the entry that counts the money now, unless it has its own."""
    chosen = [name for name in _CHOICES if name in entry.typed]
    if not chosen or entry.is_sale:
        return
    successor = shop.entries.live().spending().filter(pk=successor_id).first()
    if successor is None or any(name in successor.typed for name in _CHOICES):
        return
    if successor.total_krw != entry.total_krw:
        chosen = [name for name in chosen if name != "lines"]
    changes = {name: getattr(entry.values, name) for name in chosen}
    with suppress(RefusedError):  # its period is closed
        ledger.amend_entries(shop, {successor.pk: changes}, user=None, reason=_("Chosen for its bank row"))


def bring_back(entry: Entry) -> bool:
    """Once nothing else shows its money any more."""
    try:
        ledger.set_void(entry, void=False, user=None, reason=_("Nothing else records this money any more"))
    except RefusedError:
        return False
    entry.refresh_from_db()
    return True


def resize(shop: Shop, entry: Entry, total_krw: int) -> bool:
    values = entry.values
    if values.total_krw == total_krw:
        return True
    resized = values.but(total_krw=total_krw, supply_krw=None, vat_krw=None, lines=[])
    resized = resized.but(tax_free_krw=total_krw if entry.is_sale else None)
    try:
        ledger.follow_evidence(shop, [(entry, resized)], user=None, reason=_reason())
    except RefusedError:
        entry.refresh_from_db()
        return False
    return True


def _reason() -> str:
    return _("Another record explains its bank row")
