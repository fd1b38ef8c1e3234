"""Keeps rows whose account is not sure out of the books, and marks them for the review by seller."""

from collections.abc import Sequence

from bookkeeping.common import bulk
from bookkeeping.ledger import refunds
from bookkeeping.ledger.defaults import Defaults, is_sure
from bookkeeping.ledger.listings import BARE_ROW
from bookkeeping.reconciliation import trust
from bookkeeping.reconciliation.bank import own_entries
from bookkeeping.reconciliation.purchases import Purchase
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import StatementRow


def keep_back(shop: Shop, purchases: Sequence[Purchase]) -> list[Purchase]:
    """Returns those that can be booked."""
    defaults = Defaults(shop)
    verdicts = {
        purchase.rows[0]: is_sure(defaults.suggestion(trust.of_rows(purchase.rows), trust.listing_of(purchase.rows)))
        for purchase in purchases
    }
    _mark(verdicts)
    return [purchase for purchase in purchases if verdicts[purchase.rows[0]]]


def keep_back_bank_rows(shop: Shop, rows: Sequence[StatementRow]) -> list[StatementRow]:
    """Returns those that can be booked. Only a debit card's rows lack an account, and a refund takes its purchase's."""
    defaults = Defaults(shop)
    values = {row: own_entries.values_of(row) for row in rows}
    returns = [row for row in rows if values[row].is_refund and not values[row].account]
    values |= dict(zip(returns, refunds.linked(shop, [values[row] for row in returns], is_sample=False), strict=True))
    verdicts = {row: bool(values[row].account) or is_sure(defaults.suggestion(values[row], BARE_ROW)) for row in rows}
    _mark(verdicts)
    return [row for row in rows if verdicts[row]]


def _mark(verdicts: dict[StatementRow, bool]) -> None:
    changed = [row for row, has_account in verdicts.items() if row.needs_account == has_account]
    for row in changed:
        row.needs_account = not verdicts[row]
    bulk.update(changed, ["needs_account"])
