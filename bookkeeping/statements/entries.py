"""From rows to an entry's values."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bookkeeping.ledger.matching import INVOICES
from bookkeeping.ledger.values import EntryValues
from bookkeeping.statements.models import StatementRow
from extraction.reader.trades import TRADE_WORDS, categorise
from extraction.schema import Category

_UNQUALIFIED = ("plain", "delivery_note", "personal_cash_receipt")
_SELLER_TYPES = {"법인": "corporation", "일반": "general", "간이": "simplified", "면세": "exempt"}
_BREAKDOWN = ("supply_krw", "vat_krw", "tax_free_krw")
# What ``additions`` reads of an entry.
COMPARED = (
    *("total_krw", "evidence", "business_number", "approval_number", "card_last4", "payment_method"),
    *("hometax_vat", "seller_type", *_BREAKDOWN),
)


def values_of(rows: Sequence[StatementRow], account: str = "") -> EntryValues:
    """One purchase, from all the lists that have it."""
    first = rows[0]
    fields: dict[str, Any] = dict.fromkeys(COMPARED, "") | dict.fromkeys(_BREAKDOWN)
    fields |= {"total_krw": first.amount_krw, "evidence": "plain"}
    for row in sorted(rows, key=lambda row: not row.in_hometax):
        fields |= additions(fields, row)
    fields["total_krw"] = abs(first.amount_krw)
    return EntryValues(
        **fields,
        kind="refund" if first.amount_krw < 0 else "purchase",
        purchased_on=first.day,
        purchased_time=next((row.time for row in rows if row.time), None),
        merchant=first.merchant,
        category=_category(" ".join([first.merchant, *(row.trade for row in rows)])),
        memo=first.item,
        account=account,
    )


def additions(entry: dict[str, Any], row: StatementRow) -> dict[str, Any]:
    """What a row tells that its entry lacks. A part payment or an invoice's payment proves nothing of the whole."""
    is_invoice = row.evidence in INVOICES
    if row.amount_krw != entry["total_krw"] or (entry["evidence"] in INVOICES and not is_invoice):
        return {}
    told = {
        "business_number": row.business_number,
        "approval_number": row.approval_number,
        "card_last4": row.card_last4,
        "payment_method": row.facts.payment_method,
        "hometax_vat": _hometax_vat(row),
        "seller_type": _SELLER_TYPES.get(row.seller_type[:2], ""),
    }
    changes: dict[str, Any] = {name: value for name, value in told.items() if value and not entry[name]}
    becomes_invoice = is_invoice and entry["evidence"] not in INVOICES
    if becomes_invoice or entry["evidence"] in _UNQUALIFIED:
        changes["evidence"] = row.evidence
    if becomes_invoice or (entry["vat_krw"] is None and entry["tax_free_krw"] is None):
        changes |= {name: getattr(row, name) for name in _BREAKDOWN if _differs(row, entry, name)}
    return changes


def _hometax_vat(row: StatementRow) -> str:
    if row.deductible == "공제":
        return "deductible"
    if "불공제" in row.deductible:
        return "barred" if "당연" in row.note + row.deductible else "optional"
    return ""


@lru_cache(maxsize=5_000)
def _category(seller_and_trade: str) -> Category:
    """With no word to go by, a receipt is most often a meal, but a row could be anything."""
    if "음식점" in seller_and_trade:
        return "meal"
    category = categorise(seller_and_trade, (), "", shelf_goods=False)
    return "other" if category == "meal" and not TRADE_WORDS.within(seller_and_trade) else category


def _differs(row: StatementRow, entry: dict[str, Any], name: str) -> bool:
    return bool(getattr(row, name) != (entry[name] and abs(entry[name])))
