"""Read the rows of one purchase into a document."""

import re
from collections.abc import Sequence
from datetime import date

from extraction.findings import Finding, finding
from extraction.geometry import Box
from extraction.reader import coverage, nature
from extraction.reader.amounts import find_amounts
from extraction.reader.dates import find_date
from extraction.reader.foreign import read_foreign
from extraction.reader.item_sum import ItemSums
from extraction.reader.item_table import find_table
from extraction.reader.rows import Row
from extraction.reader.seller import find_business_number, find_name, is_address
from extraction.reader.settlement import Settlement, settle
from extraction.reader.slip import read_slip
from extraction.reader.spelling import respelt
from extraction.reader.total import Totals
from extraction.reader.trades import categorise
from extraction.reading import Reading
from extraction.schema import ReceiptV3, unread_receipt

_LEGIBLE = 0.75  # the mean confidence of a page that is worth reading


def read_purchase(rows: Sequence[Row], today: date) -> Reading:
    if not rows:
        return Reading(receipt=unread_receipt(), doubts=[finding("no_receipt")])
    if foreign := read_foreign(rows, today):
        return foreign
    rows = [respelt(row) for row in rows]
    amounts = find_amounts(rows)
    table = find_table(rows, amounts)
    summary = [amount for amount in amounts if amount.row not in table.rows]
    refund, kind_is_certain = nature.read_kind(rows, summary)
    money = settle(rows, table, Totals(summary, ItemSums(table, summary, refund), len(table.lines)))
    dated = find_date(rows, today, refund)
    number, number_is_invalid = find_business_number(rows)
    body = min([row.index for row in table.rows[:1]] + [amount.row.index for amount in summary if amount.sure] + [99])
    name = find_name(rows, body, number)
    slip = read_slip(rows, {tender.method for tender in money.tenders})

    receipt = ReceiptV3(
        schema_version="3",
        total_krw=money.total,
        total_status=money.status,
        purchased_on=dated.sighting.day if dated.sighting else None,
        category=categorise(
            name.text if name else None,
            [(line.name, line.amount.value) for line in table.lines if line.amount.signed > 0],
            "\n".join(row.text for row in rows if not is_address(row)),  # 평택시 is no taxi
            shelf_goods=bool(money.tax.exempt and money.tax.exempt.value)
            or any(re.search("[0-9]{12}", row.text) for row in table.rows),
        ),
        kind="refund" if refund else "purchase",
        raw_date=dated.sighting.text if dated.sighting else None,
        purchased_time=dated.time,
        merchant=name.text if name else None,
        business_number=number.text if number else None,
        supply_krw=money.tax.supply.value if money.tax.supply else None,
        vat_krw=money.tax.vat.value if money.tax.vat else None,
        tax_free_krw=money.tax.exempt.value if money.tax.exempt else None,
        payment_method=slip.method,
        tenders=money.tenders,
        evidence=slip.evidence,
        approval_number=slip.approval,
        original_approval_number=slip.original_approval if refund else None,
        card_last4=slip.card_last4,
        items=money.items,
        adjustments=money.adjustments,
    )
    texts = [row.text for row in rows]
    if refusal := _refusal(rows, receipt, money, has_header=table.header is not None):
        return Reading(receipt=unread_receipt(), doubts=[refusal], rows=texts)

    doubts = [*money.doubts, *nature.oddities(rows, machine_made=bool(slip.approval or dated.time))]
    doubts += [dated.doubt] if dated.doubt else []
    doubts += [] if kind_is_certain else [finding("kind_unclear")]
    doubts += [finding("business_number_invalid")] if number_is_invalid else []
    boxes: dict[str, list[Box]] = dict(money.boxes)
    boxes |= {field: [found.box()] for field, found in (("merchant", name), ("business_number", number)) if found}
    if seen := dated.sighting:
        boxes["purchased_on"] = [seen.row.box(seen.start, seen.stop)]
    if money.total is None and (labels := coverage.total_labels(rows, summary)):
        boxes["total_krw"] = [row.box() for row in labels]
    return Reading(
        receipt=receipt, boxes=boxes, support=money.support, items_clear=money.items_clear, doubts=doubts, rows=texts
    )


def _refusal(rows: Sequence[Row], receipt: ReceiptV3, money: Settlement, has_header: bool) -> Finding | None:
    """A menu has prices too, but no total, date, approval or business number."""
    if money.total is not None and (money.support or receipt.purchased_on or money.labelled):
        return None
    if sum(row.confidence() * len(row.text) for row in rows) / sum(len(row.text) for row in rows) < _LEGIBLE:
        return finding("image_unclear")
    signs = (receipt.purchased_on, receipt.business_number, receipt.approval_number, receipt.vat_krw, has_header)
    titled = any("영수증" in row.packed for row in rows)
    return (
        None if titled or (any(signs) and (money.items != [] or sum(map(bool, signs)) > 1)) else finding("no_receipt")
    )
