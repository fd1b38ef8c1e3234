"""Small checks on a reading's meaning. They hold for every reader."""

from collections.abc import Iterator
from datetime import date

from extraction.currencies import spelled
from extraction.findings import Finding, finding
from extraction.reading import Reading
from extraction.schema import Foreign, ReceiptV3, foreign_of

TOLERANCE_KRW = 10


def check_total(reading: Reading) -> Iterator[Finding]:
    receipt = reading.receipt
    if foreign := foreign_of(receipt):
        yield _asking_for_won(foreign)
    elif receipt.total_status == "illegible":
        yield finding("total_illegible")
    elif receipt.total_status == "not_printed":
        if reading.items_clear and receipt.itemised_krw is not None and receipt.itemised_krw >= 0:
            yield finding("total_from_items", items_krw=receipt.itemised_krw)
        else:
            yield finding("total_not_printed")
    elif receipt.total_krw is not None and not reading.support and not any(check_items(receipt)):
        yield finding("total_unsupported", total_krw=receipt.total_krw)


def _asking_for_won(foreign: Foreign) -> Finding:
    """Versions 2 and 3 have no key for the amount, so the message names it."""
    doubt = finding("foreign_currency")
    if not (foreign.currency and foreign.total):
        return doubt
    amount = spelled(foreign.currency, foreign.total)
    message = f"The paper is for {amount}. Give the won that was billed."
    return doubt.model_copy(update={"message": message, "values": {"amount": amount}})


def check_items(receipt: ReceiptV3) -> Iterator[Finding]:
    items, total = receipt.itemised_krw, receipt.total_krw
    if items is not None and total is not None and abs(items - total) > TOLERANCE_KRW:
        yield finding("items_mismatch", items_krw=items, total_krw=total, difference_krw=abs(items - total))


def check_tax(receipt: ReceiptV3) -> Iterator[Finding]:
    total, supply, vat = amount_to_book(receipt), receipt.supply_krw, receipt.vat_krw
    if total is None or vat is None:
        return
    # Tills round the VAT of each line.
    slack = TOLERANCE_KRW + len(receipt.items or ())
    if vat > total // 11 + slack or (supply is not None and vat > supply // 10 + slack):
        yield finding("vat_implausible", vat_krw=vat, total_krw=total)
    elif supply is not None:
        taxed = supply + vat + (receipt.tax_free_krw or 0)
        outside = [line.amount_krw for line in receipt.adjustments if line.kind in ("deposit", "fee", "rounding")]
        # Deposits and service charges may stand outside the tax lines, and so may what points paid.
        outside += [
            tender.amount_krw for tender in receipt.tenders if tender.method == "other" and len(receipt.tenders) > 1
        ]
        # A bag or a deposit may be listed among the items, and a till may print no sum of its exempt goods.
        outside += [item.amount_krw for item in receipt.items or () if _is_deposit(item.name)]
        outside.append(
            0 if receipt.tax_free_krw else sum(each.amount_krw for each in receipt.items or () if each.tax_free)
        )
        if all(abs(taxed + extra - total) > TOLERANCE_KRW for extra in (0, sum(outside), *outside)):
            yield finding("vat_mismatch", sum_krw=taxed, total_krw=total)


def _is_deposit(name: str) -> bool:
    return any(word in name for word in ("보증금", "공병"))


def check_tenders(receipt: ReceiptV3) -> Iterator[Finding]:
    paid, total = sum(tender.amount_krw for tender in receipt.tenders), amount_to_book(receipt)
    if receipt.tenders and total is not None and abs(paid - total) > TOLERANCE_KRW:
        yield finding("tenders_mismatch", paid_krw=paid, total_krw=total)


def check_date(receipt: ReceiptV3, today: date) -> Iterator[Finding]:
    if receipt.purchased_on is None:
        yield finding("date_missing")
    elif receipt.purchased_on > today:
        yield finding("date_in_future", date=receipt.purchased_on.isoformat())


def amount_to_book(receipt: ReceiptV3) -> int | None:
    """The printed total or, where none is printed, the sum of the items."""
    return receipt.itemised_krw if receipt.total_status == "not_printed" else receipt.total_krw
