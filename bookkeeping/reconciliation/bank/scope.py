"""Which bank rows a change can affect."""

from collections.abc import Collection
from datetime import date, timedelta

from django.db.models import Q, QuerySet

from bookkeeping.bank.models import Counterparty
from bookkeeping.common.batches import batches
from bookkeeping.ledger.models import Evidence
from bookkeeping.ledger.refunds import SELLER_WINDOW
from bookkeeping.reconciliation.bank import meanings
from bookkeeping.reconciliation.bank.debts import OWED_FOR, Payment
from bookkeeping.reconciliation.comparison import CHARGED_WITHIN, NEARBY, REFUNDED_WITHIN, MatchKey
from bookkeeping.reconciliation.purchases import Purchase, Sellers
from bookkeeping.reconciliation.reach import ranges_of, within
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import WAITING, Source, State, StatementRow

_COLUMNS = ("pk", "day", "amount_krw", "merchant", "counterparty", "evidence", "meaning")
# It is asked about if its purchase is left out or voided.
_IS_WAITING_REFUND = Q(amount_krw__lt=0, evidence=Evidence.CARD_SLIP, state__in=WAITING)


def bank_rows(shop: Shop) -> QuerySet[StatementRow]:
    return shop.statement_rows.filter(source=Source.BANK)


def around_records(shop: Shop, changed: Collection[MatchKey]) -> set[int]:
    """The ids of the rows that may pay some purchases or invoices, or may have until now.

    Those are the rows of their amounts and sellers. An invoice may be paid in parts under any name, so it affects
    every transfer of its months. So does a wage, whose net and withheld parts are paid under several names.
    """
    if not changed:
        return set()
    reaches = {(key.purchased_on, _reach_of(key)) for key in changed}
    # A refund follows its purchase, which may be months older.
    later = within("day", ranges_of({(key.purchased_on, SELLER_WINDOW) for key in changed}))
    is_later_refund = later & (Q(amount_krw__lt=0, entry__isnull=False) | _IS_WAITING_REFUND)
    near = bank_rows(shop).filter(within("day", ranges_of(reaches)) | is_later_refund).exclude(state=State.TWIN)
    rows = [row for row in near.values_list(*_COLUMNS, named=True) if meanings.may_pay(row.meaning)]
    if not rows:
        return set()
    amounts = {abs(key.total_krw) for key in changed}
    affects_every_transfer = any(key.is_invoice for key in changed) or _has_wage(shop, changed)
    has_foreign = any(key.currency for key in changed)
    sellers = Sellers(Purchase([key]) for key in set(changed))
    trades_as = dict(Counterparty.objects.filter(shop=shop).values_list("key", "trades_as"))
    affected = set()
    for row in rows:
        is_transfer = row.evidence != Evidence.CARD_SLIP
        if abs(row.amount_krw) in amounts or (affects_every_transfer if is_transfer else has_foreign):
            affected.add(row.pk)
            continue
        as_stored = StatementRow(day=row.day, amount_krw=row.amount_krw, merchant=row.merchant)
        payment = Payment.of(as_stored, trades_as.get(row.counterparty, ()))
        if sellers.of(payment.purchase, row.day - OWED_FOR, row.day + OWED_FOR):
            affected.add(row.pk)
    return affected


def _has_wage(shop: Shop, changed: Collection[MatchKey]) -> bool:
    days = [key.purchased_on for key in changed]
    wages = shop.wages.filter(entry__purchased_on__range=(min(days), max(days)))
    paid = set(wages.values_list("entry__purchased_on", "entry__merchant"))
    return any((key.purchased_on, key.merchant) in paid for key in changed)


def around_rows(shop: Shop, changed: Collection[StatementRow]) -> set[int]:
    """The ids of the other rows whose reading may change when these come, go or are decided about."""
    same_day = {(row.day, abs(row.amount_krw)) for row in changed}
    days = within("day", ranges_of({(day, timedelta()) for day, _amount in same_day}))
    on_those_days = bank_rows(shop).filter(days).values_list("pk", "day", "amount_krw")
    affected = {pk for pk, day, amount_krw in on_those_days if (day, abs(amount_krw)) in same_day}

    # Rows compete for what they pay. Where nothing is paid or doubted, there is nothing to compete for.
    counterparties = {row.counterparty for row in changed}
    amounts = {row.amount_krw for row in changed}
    near = bank_rows(shop).filter(within("day", ranges_of({(row.day, OWED_FOR) for row in changed})))
    is_competing = ~Q(settled_krw=0) | Q(asked_entry__isnull=False) | Q(twin__isnull=False, state=State.ASKED)
    rivals = near.filter(is_competing | _IS_WAITING_REFUND)
    for pk, counterparty, amount_krw in rivals.values_list("pk", "counterparty", "amount_krw"):
        if counterparty in counterparties or amount_krw in amounts:
            affected.add(pk)
    return affected | fellow_transfers(shop, changed)


def fellow_transfers(shop: Shop, rows: Collection[StatementRow]) -> set[int]:
    """The ids of the transfers to the same counterparties, which may pay an invoice between them."""
    transfers = [row for row in rows if row.evidence == Evidence.TRANSFER]
    if not (transfers and _has_invoices_around(shop, [row.day for row in transfers])):
        return set()
    days = within("day", ranges_of({(row.day, OWED_FOR) for row in transfers}))
    near = bank_rows(shop).filter(days, evidence=Evidence.TRANSFER).values_list("pk", "meaning")
    fellows = [
        each for keys in batches({row.counterparty for row in transfers}) for each in near.filter(counterparty__in=keys)
    ]
    return {pk for pk, meaning in fellows if meanings.may_pay(meaning)}


def _has_invoices_around(shop: Shop, days: list[date]) -> bool:
    span = (min(days) - OWED_FOR, max(days) + OWED_FOR)
    on_account = Q(evidence__in=(Evidence.TAX_INVOICE, Evidence.EXEMPT_INVOICE, Evidence.DELIVERY_NOTE))
    return (
        shop.entries.filter(on_account, purchased_on__range=span).exists()
        or shop.statement_rows.filter(on_account, day__range=span).exists()
    )


def _reach_of(key: MatchKey) -> timedelta:
    if key.is_refund:
        return REFUNDED_WITHIN
    if key.evidence != Evidence.CARD_SLIP:
        return OWED_FOR
    return CHARGED_WITHIN if key.currency else NEARBY
