"""The fees that lists of sales state, as one expense for each channel and month.

A list is no evidence for input VAT, so the expense stands only until the platform's invoice comes. Take March's fees
of 110,000. An invoice of 109,500 covers their entry, as an invoice covers delivery notes. One of 66,000 is for only
some of them, and the entry keeps the other 44,000. The caller holds the shop's lock.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Protocol

from dateutil.relativedelta import relativedelta
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import NamesSeller
from bookkeeping.ledger.models import Channel, Entry, EntryQuerySet, Evidence
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import TAX_FIGURES, EntryValues
from bookkeeping.sales import fee_invoices, platforms
from bookkeeping.sales.lines import Fee
from bookkeeping.sales.models import Fees
from bookkeeping.shops.models import Shop, User


class Spending(NamesSeller, Protocol):
    @property
    def purchased_on(self) -> date: ...


def follow(shop: Shop, channel: str, month: date, charged: Sequence[Fee], *, user: User) -> None:
    """``charged`` are all the month's fees. What is closed stays, and the rest is a new entry."""
    stored = list(_of_month(shop, channel, month))
    if not (stored or charged):
        return
    closed = [fees for fees in stored if fees.entry and periods.closed_on(shop, fees.entry.purchased_on)]
    changeable = [fees for fees in stored if fees not in closed]
    total_krw = sum(fee.total_krw for fee in charged) - sum(fees.total_krw for fees in closed)
    if charged and (total_krw or not closed):
        fees = changeable.pop(0) if changeable else Fees(shop=shop, channel=channel)
        fees.day = max(fee.day for fee in charged)
        fees.total_krw = total_krw
        fees.vat_krw = _vat_krw(charged, closed)
        fees.save()
    for fees in changeable if charged else stored:
        _withdraw(fees, user)
        fees.delete()
    _settle_around(shop, channel, month)


def after_spending(shop: Shop, changed: Iterable[Spending]) -> None:
    """Purchases have come, gone or changed, and a platform's invoice may be among them."""
    months = {
        (platform.channel.value, each.purchased_on.replace(day=1))
        for each in changed
        if (platform := platforms.named(each.merchant, each.business_number))
    }
    for channel, month in sorted(months):
        _settle_around(shop, channel, month)


def in_doubt(shop: Shop, invoice_day: date, invoice_krw: int) -> EntryQuerySet:
    """The fees of which the owner is asked whether this invoice counts them."""
    asked = shop.entries.live().filter(fees__isnull=False, may_be_covered_by__isnull=False)
    return asked.filter(may_be_covered_by__purchased_on=invoice_day, may_be_covered_by__total_krw=invoice_krw)


def _of_month(shop: Shop, channel: str, month: date) -> QuerySet[Fees]:
    stored = shop.fees.filter(channel=channel, day__range=(month, month_end(month)))
    return stored.select_related("entry").order_by("pk")


def _vat_krw(charged: Sequence[Fee], closed: Sequence[Fees]) -> int | None:
    if any(fee.total_krw and fee.vat_krw is None for fee in charged):
        return None
    vat_krw = sum(abs(fee.vat_krw or 0) * (-1 if fee.total_krw < 0 else 1) for fee in charged)
    return vat_krw - sum(fees.vat_krw or 0 for fees in closed)


def _settle_around(shop: Shop, channel: str, month: date) -> None:
    """An invoice of a month's first days may be for either of two months."""
    for offset in (-1, 0, 1):
        _settle(shop, channel, month + relativedelta(months=offset))


def _settle(shop: Shop, channel: str, month: date) -> None:
    stored = list(_of_month(shop, channel, month))
    if not stored:
        return
    found = fee_invoices.for_month(shop, channel, month)
    for fees in stored:
        _note_if_unticked(fees, found.certain)
    left_to_owner = {entry_id for fees in stored for entry_id in fees.left_to_owner}
    counting = [entry for entry in found.certain if entry.pk not in left_to_owner]
    invoices = [entry for entry in counting if entry.evidence == Evidence.TAX_INVOICE]
    _book_as_fees(shop, invoices)

    counted_krw = sum(entry.total_krw for entry in counting)
    is_counted = bool(counting) and fee_invoices.is_enough(counted_krw, sum(fees.total_krw for fees in stored))
    cover = max(reversed(invoices), key=lambda entry: entry.total_krw, default=None) if is_counted else None
    for fees in stored:
        entry = fees.entry
        if entry and not entry.is_counted:  # a person voided it
            continue
        taken_krw = fees.total_krw if is_counted else max(min(counted_krw, fees.total_krw), 0)
        counted_krw -= taken_krw
        rest_krw = fees.total_krw - taken_krw
        if periods.closed_on(shop, fees.day) or (entry and periods.closed_on(shop, entry.purchased_on)):
            if entry and entry.total_krw > rest_krw:
                _ask(fees, invoices, only_once=False)
        elif cover or (entry and entry.covered_by_id not in (None, fees.invoice_id)):
            _book(fees, fees.total_krw, cover)
        else:
            _book(fees, rest_krw, None)
            _ask(fees, found.possible, only_once=True)


def _note_if_unticked(fees: Fees, certain: Sequence[Entry]) -> None:
    """On the invoice's page the owner can say that it does not count the fees after all."""
    entry = fees.entry
    is_uncovered = entry is not None and not entry.is_void and entry.released_by_id is None
    if is_uncovered and any(invoice.pk == fees.invoice_id for invoice in certain):
        fees.left_to_owner.append(fees.invoice_id)
        fees.invoice = None
        fees.save()


def _book_as_fees(shop: Shop, invoices: Sequence[Entry]) -> None:
    """Unless a person has chosen their account."""
    changes = [
        (invoice, invoice.values.but(account=Account.FEES.value))
        for invoice in invoices
        if invoice.account != Account.FEES and "account" not in invoice.typed and invoice.kind != "asset"
        if not periods.closed_on(shop, invoice.purchased_on)
    ]
    ledger.follow_evidence(shop, changes, user=None, reason=_("As the entries that it covers"))


def _ask(fees: Fees, invoices: Sequence[Entry], *, only_once: bool) -> None:
    """Lists the entry among those that the owner has to settle, with the invoice whose page does that."""
    entry = fees.entry
    unasked = [invoice for invoice in invoices if invoice.pk not in fees.left_to_owner]
    if entry is None or entry.is_void or not unasked:
        return
    nearest = min(unasked, key=lambda invoice: abs(invoice.total_krw - fees.total_krw))
    fees.shop.entries.filter(pk=entry.pk).update(may_be_covered_by=nearest)
    if only_once:
        fees.left_to_owner.append(nearest.pk)
        fees.save()


def _book(fees: Fees, total_krw: int, cover: Entry | None) -> None:
    """Gives the entry this total, and this cover unless the owner has chosen another."""
    shop = fees.shop
    if not total_krw:
        _withdraw(fees, None)
        return
    entry = fees.entry or _post(fees, total_krw)
    values = _values(fees, total_krw, entry.values, entry.typed)
    if values != entry.values:
        ledger.follow_evidence(shop, [(entry, values)], user=None, reason=_("As the imported lists and invoices say"))
    is_owners_cover = entry.covered_by_id not in (None, fees.invoice_id)
    if is_owners_cover or entry.covered_by_id == (cover.pk if cover else None):
        return
    ledger.uncover_entries(shop, [entry.pk], user=None)
    if cover:
        ledger.cover_entries([entry], by=cover, user=None, reason=_("Counted in the invoice"))
        shop.entries.filter(pk=entry.pk).update(may_be_covered_by=None)
    fees.invoice = cover
    fees.save()


def _post(fees: Fees, total_krw: int) -> Entry:
    """Always as a purchase, since the ledger would look for the purchase of a new refund, and this is of none."""
    blank = EntryValues(
        total_krw=0,
        purchased_on=fees.day,
        merchant=platforms.seller_of_fees(fees.channel),
        account=Account.FEES.value,
        memo=_("Fees on the sales of %(month)s") % {"month": f"{fees.day:%Y-%m}"},
    )
    values = _values(fees, total_krw, blank, {}).but(kind="purchase")
    fees.entry = ledger.post_entries(
        fees.shop, [values], user=_importer(fees), unasked=True, typed={"refund_of_id": None}
    )[0]
    fees.save()
    return fees.entry


def _values(fees: Fees, total_krw: int, current: EntryValues, typed: dict[str, Any]) -> EntryValues:
    """What a person typed stays. A card company's fees are exempt from VAT."""
    changes: dict[str, Any] = {"purchased_on": fees.day}
    if "total_krw" not in typed:
        is_exempt = fees.channel == Channel.CARD and not fees.vat_krw
        changes["kind"] = "refund" if total_krw < 0 else "purchase"
        changes["total_krw"] = abs(total_krw)
        changes["vat_krw"] = abs(fees.vat_krw * total_krw // fees.total_krw) if fees.vat_krw else None
        changes["tax_free_krw"] = abs(total_krw) if is_exempt else None
    values = current.but(**{name: value for name, value in changes.items() if name not in typed})
    return values.but(**dict.fromkeys(TAX_FIGURES)) if ledger.problem_with(values) else values


def _withdraw(fees: Fees, user: User | None) -> None:
    if fees.entry is None:
        return
    reason = _("As the imported lists and invoices say")
    ledger.uncover_entries(fees.shop, [fees.entry.pk], user=user, reason=reason)
    ledger.void_entries(fees.shop, [fees.entry.pk], user=user or fees.entry.created_by, reason=reason)
    fees.entry = None
    fees.invoice = None
    fees.save()


def _importer(fees: Fees) -> User:
    return fees.shop.statements.filter(rows__channel=fees.channel, rows__day=fees.day).latest("pk").uploaded_by
