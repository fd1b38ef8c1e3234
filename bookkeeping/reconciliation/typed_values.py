"""The doubts about values that a person gave, whatever else the books hold."""

from collections.abc import Iterator
from datetime import date

from bookkeeping.ledger import dates, exchange, tax_figures
from bookkeeping.ledger.values import EntryValues, Line
from bookkeeping.reconciliation import doubts
from extraction.currencies import spelled
from extraction.findings import Finding
from extraction.validation import TOLERANCE_KRW

DIFFERENCE = "합계와의 차액"  # stored as a line's name, so it is the same in every language


def old_date(day: date) -> Iterator[Finding]:
    if dates.is_old(day):
        yield doubts.DATE_OLD.about(date=day.isoformat())


def unlikely_rate(values: EntryValues) -> Iterator[Finding]:
    if exchange.is_rate_within(exchange.POSSIBLE, values.currency, values.foreign_total, values.total_krw) is False:
        amount = spelled(values.currency, values.foreign_total)
        yield doubts.RATE_UNLIKELY.about(total_krw=values.total_krw, amount=amount)


def findings(values: EntryValues) -> Iterator[Finding]:
    yield from unlikely_rate(values)
    if dates.is_surprisingly_old(values.purchased_on):
        yield from old_date(values.purchased_on)
    is_taxed_invoice = values.evidence == "tax_invoice" and not values.is_sale
    if is_taxed_invoice and values.vat_krw is None and not values.refund_of_id:
        vat_krw = tax_figures.vat_within(max(values.total_krw - (values.tax_free_krw or 0), 0))
        yield doubts.INVOICE_WITHOUT_VAT.about(total_krw=values.total_krw, vat_krw=vat_krw)
    if excess_krw := _items_above_total_krw(values):
        yield doubts.ITEMS_ABOVE_TOTAL.about(items_krw=values.total_krw + excess_krw, total_krw=values.total_krw)


def refitted_vat(before: EntryValues, given: EntryValues) -> Iterator[Finding]:
    """Where all is taxed, a new total settles the VAT. Where only a part is, the ledger can but propose it."""
    vat_krw = tax_figures.refitted(before, given).vat_krw
    if vat_krw != given.vat_krw and tax_figures.is_partly_taxed(before):
        yield doubts.VAT_REFITTED.about(vat_krw=vat_krw or 0)


def with_difference_line(values: EntryValues) -> EntryValues:
    """Once a person has said that the total is right, items above it get a discount that anyone can see."""
    if excess_krw := _items_above_total_krw(values):
        return values.but(lines=[*values.lines, Line(kind="discount", name=DIFFERENCE, amount_krw=-excess_krw)])
    return values


def _items_above_total_krw(values: EntryValues) -> int:
    excess_krw = (values.itemised_krw or 0) - values.total_krw
    return excess_krw if excess_krw > TOLERANCE_KRW else 0
