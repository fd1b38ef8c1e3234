"""What each bank row pays, as it is stored."""

from bookkeeping.bank.models import Settlement
from bookkeeping.common import bulk
from bookkeeping.common.batches import batches
from bookkeeping.reconciliation.bank.debts import Payment
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.neighbourhood import keys_of
from bookkeeping.shops.models import Shop

_COLUMNS = ("row_id", "entry_id", "listed_id", "amount_krw")


def store(shop: Shop, payments: list[Payment]) -> None:
    for row_ids in batches(payment.row.pk for payment in payments):
        Settlement.objects.filter(shop=shop, row__in=row_ids).delete()
    bulk.insert(_settlements_of(shop, payments))


def changed_debts(shop: Shop, payments: list[Payment]) -> list[MatchKey]:
    """The keys of the purchases of which the payments pay more or less than is stored."""
    stored = set()
    for row_ids in batches(payment.row.pk for payment in payments):
        stored |= set(Settlement.objects.filter(shop=shop, row__in=row_ids).values_list(*_COLUMNS))
    now = {(each.row_id, each.entry_id, each.listed_id, each.amount_krw) for each in _settlements_of(shop, payments)}
    changed = stored ^ now
    entries = shop.entries.in_bulk({entry_id for _row, entry_id, _listed, _amount in changed if entry_id})
    listed = shop.statement_rows.in_bulk({listed_id for _row, _entry, listed_id, _amount in changed if listed_id})
    return [*keys_of(entries.values()), *(row.facts for row in listed.values())]


def _settlements_of(shop: Shop, payments: list[Payment]) -> list[Settlement]:
    settlements = []
    for payment in payments:
        for debt, paid_krw in payment.pays:
            settlement = Settlement(shop=shop, row=payment.row, amount_krw=paid_krw)
            if debt.purchase.is_entry:
                settlement.entry_id = debt.purchase.entry_id
            else:
                settlement.listed_id = debt.purchase.row_ids[0]
            settlements.append(settlement)
    return settlements
