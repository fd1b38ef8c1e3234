"""The tools that only read. Every sum is the database's."""

from dataclasses import asdict
from typing import Any

from django.db.models.functions import Abs
from django.utils import timezone

from bookkeeping.assistant.models import Turn
from bookkeeping.assistant.tools import arguments, outgoing
from bookkeeping.ledger import periods, selectors
from bookkeeping.ledger.filtering import Filters
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt
from bookkeeping.receipts.selectors import for_display
from bookkeeping.shops.models import Shop
from bookkeeping.statements.selectors import waiting
from bookkeeping.tax import evidence
from bookkeeping.tax.periods import next_to_file, period_on
from bookkeeping.tax.selectors import missing_months
from bookkeeping.tax.worksheet import Worksheet, worksheet
from extraction.llm.tools import Result
from extraction.model_reader.privacy import is_health_data

MOST_ROWS = 20
MOST_GROUPS = 40
UNCHECKED_RATES = "The rates have not been checked for this period."
NO_SUCH_ENTRY = Result.failed("This shop has no such entry.", "Find its entry_id with ledger_search_entries.")


def filters_of(asked: arguments.Selection) -> Filters:
    """An account implies its flow, and a model that names the wrong one must not get a false zero."""
    accounts = [arguments.ACCOUNT_KEYS[name] for name in asked.accounts]
    flow = [] if accounts or asked.flow == "all" else [asked.flow]
    return Filters(start=asked.start, end=asked.end, q=asked.words, flow=flow, account=accounts)


def find_entry(turn: Turn, entry_id: int) -> Entry | None:
    return turn.shop.entries.filter(pk=entry_id, is_sample=False).first()


def search(turn: Turn, asked: arguments.Search) -> Result:
    bounds = {name: won for name, won in (("size__gte", asked.min_krw), ("size__lte", asked.max_krw)) if won}
    found = filters_of(asked).entries(turn.shop).live().alias(size=Abs("total_krw")).filter(is_sample=False, **bounds)
    found = found.order_by("-size", "-pk") if asked.order == "largest" else found
    rows = [outgoing.row(entry) for entry in found[:MOST_ROWS]]
    hint = outgoing.UNTRUSTED if rows else "Try fewer words or more days; it may also be a receipt that still waits."
    return Result.ok({"count": found.count(), "entries": rows}, hint)


def totals(turn: Turn, asked: arguments.Totals) -> Result:
    parts = filters_of(asked).parts(turn.shop).filter(is_sample=False)
    data: dict[str, Any] = {"start": asked.start, "end": asked.end, "totals": selectors.totals_by(parts)}
    if asked.group_by != "none":
        groups = selectors.totals_by(parts, asked.group_by, limit=MOST_GROUPS + 1)
        data["groups"] = [group | {"group": _named(asked.group_by, group["group"])} for group in groups[:MOST_GROUPS]]
        data["more_groups"] = len(groups) > MOST_GROUPS
    data["warnings"] = not_counted_yet(turn.shop, asked.start, asked.end)
    hint = "With VAT, net of refunds." if data["totals"] else "No entry matches: 0 won. Other accounts may have some."
    return Result.ok(data, f"{hint} {outgoing.UNTRUSTED}" if asked.group_by == "seller" else hint)


def detail(turn: Turn, asked: arguments.OneEntry) -> Result:
    entry = find_entry(turn, asked.entry_id)
    if entry is None:
        return NO_SUCH_ENTRY
    lines = [] if outgoing.is_medical(entry.values) else entry.values.lines
    more = {
        "time": entry.purchased_time,
        "paid_by": entry.payment_method or None,
        "is_void": entry.is_void,
        "is_closed": periods.closed_on(turn.shop, entry.purchased_on) is not None,
        "photos": entry.postings.count(),
        "refund_of_entry_id": entry.refund_of_id,
        "shares": [
            {"account": arguments.ACCOUNT_NAMES[part.account], "total_krw": part.total_krw}
            for part in entry.parts.order_by("pk")
        ],
        "items": [
            {"name": outgoing.text(line.name), "quantity": line.quantity, "amount_krw": line.amount_krw}
            for line in lines
        ],
    }
    return Result.ok(outgoing.row(entry) | more, outgoing.UNTRUSTED)


def waiting_receipts(turn: Turn, asked: arguments.Nothing) -> Result:
    receipts = Receipt.objects.filter(shop=turn.shop, is_sample=False)
    data = {
        "count": receipts.waiting().count(),
        "still_being_read": receipts.in_progress().count(),
        "statement_rows": asdict(waiting(turn.shop)),
        "receipts": [_waiting(each) for each in for_display(receipts.waiting()).order_by("pk")[:MOST_ROWS]],
    }
    return Result.ok(data, f"Only the owner can settle these, on the 확인할 것 page. {outgoing.UNTRUSTED}")


def vat(turn: Turn, asked: arguments.VatPeriod) -> Result:
    shop, today = turn.shop, timezone.localdate()
    period = period_on(shop, asked.day) if asked.day else next_to_file(shop, today)
    sheet = worksheet(shop, period)
    if sheet is None:
        error = "No worksheet: the shop is a 면세사업자 then, or its trade or taxpayer type is not set."
        return Result.needs_info(error, "Ask the user to check the tax profile in 설정.")
    warnings = not_counted_yet(shop, period.start, period.end)
    for channel, months in missing_months(shop, period, today):
        warnings.append(f"No {channel} sales are booked for {', '.join(f'{month:%Y-%m}' for month in months)}.")
    warnings += _assumptions(sheet)
    result = sheet.result
    data = {
        **asdict(period),
        "due_on": period.due_on,
        "sales_tax_krw": result.sales_tax_krw,
        "purchase_credit_krw": result.purchase_credit_krw,
        "deemed_food_credit_krw": result.deemed.credit_krw if result.deemed else 0,
        "card_sales_credit_krw": result.card.credit_krw,
        "prepaid_krw": result.prepaid_krw,
        "is_waived": result.is_waived,
        "payable_krw": result.payable_krw,
        "purchases_to_review_krw": sheet.totals["review"],
        "warnings": warnings,
    }
    return Result.ok(data, "An estimate from the books so far. A negative payable_krw is a refund.")


def missing_evidence(turn: Turn, asked: arguments.Year) -> Result:
    found = evidence.unevidenced(turn.shop, asked.year)
    largest = sorted(found.rows, key=lambda row: -row["amount_krw"])[:MOST_ROWS]
    data = {
        "count": len(found.rows),
        "threshold_krw": found.threshold.won,
        "fined_krw": found.fined_krw,
        "possible_penalty_krw": found.penalty_krw,
        "disallowed_entertainment_krw": found.disallowed_krw,
        "left_off_as_needing_none": len(found.left_off),
        "warnings": _penalty_notes(found),
        "entries": [
            {"entry_id": row["entry"], "day": row["day"], "amount_krw": row["amount_krw"]}
            | {"seller": outgoing.seller(row["entry__merchant"])}
            for row in largest
        ],
    }
    hint = "Withheld fees and foreign sellers need none: the user can mark them on the 증빙 없음 page."
    return Result.ok(data, f"{hint} {outgoing.UNTRUSTED}")


def _assumptions(sheet: Worksheet) -> list[str]:
    applies = {
        UNCHECKED_RATES: sheet.has_unchecked_rates,
        "Delivery-app sales earn no card-sales credit until the user types what was paid in the apps.": (
            sheet.lacks_app_share
        ),
        "The card-sales credit assumes that last year's sales were within its limit.": sheet.may_exceed_sales_limit,
        "The user has not said whether a 예정고지 was paid, so none is taken off.": sheet.is_prepayment_unknown,
    }
    return [warning for warning, is_so in applies.items() if is_so]


def _penalty_notes(found: evidence.Unevidenced) -> list[str]:
    notes = [UNCHECKED_RATES] if found.has_unchecked_rates else []
    size = found.size
    if size and size.is_small:
        source = "the user's answer" if size.stated else "last year's revenue in these books"
        notes.append(f"No penalty applies: by {source}, this is a 소규모사업자.")
    elif size and not size.stated and not size.books_reach_limit:
        notes.append("A new or small business pays no penalty. The user has not said whether this is one.")
    return notes


def _named(group_by: str, group: Any) -> str:
    if group_by == "seller":
        return outgoing.seller(group)
    if group_by == "account":
        return arguments.ACCOUNT_NAMES[group]
    return f"{group:%Y-%m}" if group_by == "month" else str(group)


def not_counted_yet(shop: Shop, start: arguments.Day, end: arguments.Day) -> list[str]:
    receipts, rows = Receipt.objects.filter(shop=shop, is_sample=False), waiting(shop, start, end)
    counts = {
        "receipts, of any date, wait to be read or checked": receipts.waiting().count()
        + receipts.in_progress().count(),
        "statement rows of these days are not booked": rows.questions + rows.unbooked,
    }
    return [f"{count} {what}, so they are not counted." for what, count in counts.items() if count]


def _waiting(receipt: Receipt) -> dict[str, Any]:
    shown: dict[str, Any] = {"status": receipt.status, "doubts": [doubt.code for doubt in receipt.doubts]}
    if receipt.reading and not is_health_data(receipt.reading.result):
        read = receipt.reading.result.receipt
        shown |= {"seller": outgoing.seller(read.merchant or ""), "day": read.purchased_on}
        shown["unconfirmed_total_krw"] = read.total_krw
    return shown
