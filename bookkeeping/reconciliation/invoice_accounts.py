"""An invoice goes to the accounts of the entries that it replaces, since the owner may have chosen those."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.models import Entry
from bookkeeping.ledger.shares import shares
from bookkeeping.ledger.values import Line
from bookkeeping.reconciliation.covering import PAYMENTS
from bookkeeping.shops.models import User

_ANSWERS = ("vat_override", "vehicle_id", "exempt_is_food")


def inherit(invoice: Entry, user: User | None) -> None:
    """Unless a person has chosen its account.

    An invoice of 110,000 replaces slips of 77,000 for goods and 33,000 that was private. It is booked as goods, with
    an item of 33,000 split off as private. That item replaces any that the invoice had. A vehicle, or an answer about
    the VAT, is taken over where all the covered entries agree on it.
    """
    invoice.refresh_from_db()
    by_account = _covered_by_account(invoice)
    if not invoice.covers.exists() or periods.closed_on(invoice.shop, invoice.purchased_on):
        return
    changes: dict[str, Any] = {}
    for name in _ANSWERS:
        answers = set(invoice.covers.values_list(name, flat=True))
        if len(answers) == 1 and getattr(invoice, name) in (None, "") and (answer := answers.pop()) not in (None, ""):
            changes[name] = answer
    if by_account and not ("account" in invoice.typed or invoice.is_split):
        changes |= _accounts(invoice, by_account)
    ledger.amend_entries(invoice.shop, {invoice.pk: changes}, user=user, reason=_("As the entries that it covers"))


def _accounts(invoice: Entry, by_account: Counter[str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    explains_most = 2 * by_account.total() >= invoice.total_krw
    account = by_account.most_common(1)[0][0] if explains_most else invoice.account
    if account != invoice.account or (explains_most and invoice.is_account_guessed):
        changes["account"] = account
    others = {name: amount for name, amount in by_account.items() if name != account}
    if others and by_account.total() <= invoice.total_krw:
        changes["lines"] = [
            Line(name=str(Account(name).label), amount_krw=amount, account=name) for name, amount in others.items()
        ]
    return changes


def _covered_by_account(invoice: Entry) -> Counter[str]:
    """Deliveries and payments are the same money, so only the larger side is taken. A guess is not passed on."""
    sides = {True: Counter[str](), False: Counter[str]()}
    for entry in invoice.covers.all():
        values = entry.values
        for share in shares(values):
            if entry.is_account_guessed and share.account == entry.account:
                continue
            sides[entry.evidence in PAYMENTS][share.account] += values.sign * share.total_krw
    larger = max(sides.values(), key=Counter.total)
    return Counter({account: amount for account, amount in larger.items() if amount > 0})
