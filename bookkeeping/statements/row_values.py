"""One row as it was read, made into the row that is stored."""

from bookkeeping.statements.mapping import Mapping
from bookkeeping.statements.models import Source, StatementRow
from extraction.statements import Row, Table
from extraction.statements.rows import Cancelled

_EVIDENCE = {Source.CASH_RECEIPT: "cash_receipt", Source.SALES: "plain", Source.BANK: "transfer"}


def stored(row: Row, table: Table, mapping: Mapping) -> StatementRow:
    """As the list has it. Figures that do not fit the amount are passed over when an entry is derived."""
    vat = row.vat_krw
    exempt = row.tax_free_krw or None
    evidence = _evidence(row, mapping)
    is_hometax = table.layout is not None and mapping.source not in (Source.CARD, Source.SALES, Source.BANK)
    if evidence == "exempt_invoice" or (vat == 0 and "면세" in row.seller_type):
        exempt = abs(row.amount_krw)
    return StatementRow(
        source=mapping.source.value,
        layout=table.layout.key if table.layout else mapping.layout,
        in_hometax=is_hometax,
        channel=mapping.channel,
        day=row.date,
        time=row.time,
        merchant=row.merchant[:200],
        amount_krw=row.amount_krw,
        supply_krw=row.supply_krw if vat else None,
        vat_krw=vat,
        tax_free_krw=exempt,
        evidence=evidence,
        business_number=row.business_number or "",
        approval_number=row.approval_number or "",
        card_last4=row.card_last4 or "",
        currency=row.currency,
        foreign_total=row.foreign_total,
        is_pending=row.is_pending,
        account_last4=table.account if mapping.source == Source.BANK else "",
        method=row.method[:200],
        balance_krw=row.balance_krw,
        fee_krw=row.fee_krw,
        fee_vat_krw=row.fee_vat_krw,
        first_day=row.first_date,
        is_month_total=row.is_month_total,
        is_only_marked=row.cancelled in (Cancelled.DATED, Cancelled.MARKED) and not is_hometax,
        **{name: getattr(row, name)[:200] for name in ("deductible", "note", "seller_type", "trade", "item")},
    )


def _evidence(row: Row, mapping: Mapping) -> str:
    if mapping.source == Source.INVOICE:
        is_taxed = row.vat_krw or "세금" in row.invoice_kind
        return "tax_invoice" if is_taxed else "exempt_invoice"
    return _EVIDENCE.get(mapping.source, "card_slip")
