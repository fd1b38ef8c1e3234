"""One row as it was read, made into the row that is stored."""

from dataclasses import replace
from datetime import date

from bookkeeping.ledger.models import Channel
from bookkeeping.shops.models import Shop
from bookkeeping.statements import invoice_parties
from bookkeeping.statements.mapping import Mapping
from bookkeeping.statements.models import Source, StatementRow
from extraction.statements import Row, Table
from extraction.statements.rows import Cancelled

_EVIDENCE = {Source.CASH_RECEIPT: "cash_receipt", Source.SALES: "plain", Source.BANK: "transfer"}
_TEXTS = ("deductible", "note", "seller_type", "business_type", "trade", "item")


def stored(row: Row, table: Table, mapping: Mapping, shop: Shop | None = None) -> StatementRow:
    """As the list has it. Figures that do not fit the amount are passed over when an entry is derived.

    An invoice that the shop issued is a sale, with its customer as ``merchant``. Raises UnreadableError for one that
    names the shop on neither side.
    """
    source = mapping.source
    channel = mapping.channel
    if channel == Channel.TAX_INVOICE:
        source = Source.INVOICE
    elif source == Source.INVOICE and shop and invoice_parties.is_issued_by(shop, row, table):
        row = _with_parties_swapped(row)
        channel = Channel.TAX_INVOICE.value
    if channel == Channel.TAX_INVOICE and shop and row.business_number == shop.business_number:
        if row.holder_number not in (None, shop.business_number):  # the shop is the buyer, whatever the title says
            row = _with_parties_swapped(row)
            channel = ""
        else:  # the supplier's columns were mapped, not the customer's
            row = replace(row, merchant="", business_number=None)

    vat = row.vat_krw
    exempt = row.tax_free_krw or None
    evidence = _evidence(row, source, channel)
    is_hometax = table.layout is not None and source not in (Source.CARD, Source.SALES, Source.BANK)
    if evidence == "exempt_invoice" or (vat == 0 and "면세" in row.seller_type):
        exempt = abs(row.amount_krw)
    return StatementRow(
        source=source.value,
        layout=table.layout.key if table.layout else mapping.layout,
        in_hometax=is_hometax,
        channel=channel,
        day=row.date,
        time=row.time,
        merchant=row.merchant[:200],
        amount_krw=row.amount_krw,
        supply_krw=row.supply_krw if vat else None,
        vat_krw=vat,
        tax_free_krw=exempt,
        evidence=evidence,
        business_number=row.business_number or "",
        holder_number=(row.holder_number or "") if source == Source.INVOICE else "",
        approval_number=row.approval_number or "",
        card_last4=row.card_last4 or "",
        currency=row.currency,
        foreign_total=row.foreign_total,
        is_pending=row.is_pending,
        account_last4=table.account if source == Source.BANK else "",
        method=row.method[:200],
        balance_krw=row.balance_krw,
        fee_krw=row.fee_krw,
        fee_vat_krw=row.fee_vat_krw,
        first_day=_first_day(row, table, source),
        is_month_total=row.is_month_total,
        is_only_marked=row.cancelled in (Cancelled.DATED, Cancelled.MARKED) and not is_hometax,
        **{name: getattr(row, name)[:200] for name in _TEXTS},
    )


def _with_parties_swapped(row: Row) -> Row:
    return replace(
        row,
        merchant=row.holder,
        business_number=row.holder_number,
        holder=row.merchant,
        holder_number=row.business_number,
    )


def _first_day(row: Row, table: Table, source: Source) -> date | None:
    """In a known list of sales, a row with no number and no time sums up its day, and so has a first day too."""
    is_summary = source == Source.SALES and table.layout is not None and not (row.approval_number or row.time)
    if is_summary and not row.is_month_total:
        return row.first_date or row.date
    return row.first_date


def _evidence(row: Row, source: Source, channel: str) -> str:
    if source != Source.INVOICE:
        return _EVIDENCE.get(source, "card_slip")
    is_sale_without_figures = bool(channel) and row.vat_krw is None and not row.invoice_kind
    is_taxed = row.vat_krw or "세금" in row.invoice_kind or is_sale_without_figures
    return "tax_invoice" if is_taxed else "exempt_invoice"
