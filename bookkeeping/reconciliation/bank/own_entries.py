"""The entries that are made from bank rows, and their giving way when another record shows the same money."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import refunds
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import Account, is_account
from bookkeeping.ledger.models import Entry, Evidence
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import trust
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import StatementRow


def values_of(row: StatementRow, account: str = "") -> EntryValues:
    """For the part of the row that pays nothing else. ``account`` replaces the one that the row means."""
    account = account or (row.meaning if is_account(row.meaning) else "")
    total_krw = abs(row.amount_krw - row.settled_krw)
    values = trust.piece_of(row).values.but(total_krw=total_krw, merchant=row.merchant or row.method, account=account)
    if account == Account.OTHER_INCOME:  # a subsidy or an insurer's payment bears no VAT
        return values.but(kind="sale", evidence=Evidence.TRANSFER.value, tax_free_krw=total_krw, category="other")
    return values


def post(shop: Shop, rows: Sequence[StatementRow], user: User, account: str = "") -> list[Entry]:
    """One entry for each row, in their order.

    A refund takes its purchase's account and VAT but is not linked to it, so that the seller's own cancellation
    still finds all of the purchase left.
    """
    many = [values_of(row, "" if row.meaning == Account.OTHER_INCOME else account) for row in rows]
    returns = iter(refunds.linked(shop, [values for values in many if values.is_refund], is_sample=False))
    many = [next(returns).but(refund_of_id=None) if values.is_refund else values for values in many]
    return ledger.post_from_bank(shop, many, user=user)


def withdraw(shop: Shop, entry: Entry, successor_id: int | None) -> bool:
    """Takes it out of the totals, or says that it cannot be. The account that a person chose goes to its successor."""
    try:
        with transaction.atomic():
            linked = [(refund, refund.values.but(refund_of_id=None)) for refund in refunds.refunds_of(entry)]
            ledger.follow_evidence(shop, linked, user=None, reason=_reason())
            ledger.void_entries(shop, [entry.pk], user=None, reason=_reason())
    except RefusedError:
        return False
    entry.refresh_from_db()
    successor = shop.entries.live().spending().filter(pk=successor_id or 0).first()
    if successor and "account" in entry.typed and "account" not in successor.typed and not entry.is_sale:
        _if_allowed(shop, successor, {"account": entry.account})
    return True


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


def _if_allowed(shop: Shop, entry: Entry, changes: dict[str, str]) -> None:
    try:
        ledger.amend_entries(shop, {entry.pk: changes}, user=None, reason=_("Chosen for its bank row"))
    except RefusedError:
        return  # its period is closed


def _reason() -> str:
    return _("Another record explains its bank row")
