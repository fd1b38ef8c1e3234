"""How each kind of item is asked: by the shop's own templates, and answered by the shop's own views."""

from dataclasses import dataclass, field
from typing import Any

from bookkeeping.bank import selectors as bank
from bookkeeping.ledger.defaults import stock_account
from bookkeeping.office import queue
from bookkeeping.office.queue import Item, Kind
from bookkeeping.review import questions as review
from bookkeeping.shops.models import Shop
from bookkeeping.statements import selectors as statements
from bookkeeping.statements.models import Question

_RECEIPT_STEPS = ("confirm", "split", "keep_whole", "read_again", "attach_receipt")


@dataclass(frozen=True)
class Asking:
    # The shop's routes that work on the item, each with its arguments after the shop's id.
    steps: dict[str, list[int]]
    context: dict[str, Any] = field(default_factory=dict)
    row_ids: list[int] = field(default_factory=list)  # those that discarding leaves out


def asking(shop: Shop, item: Item) -> Asking | None:
    """None if the item no longer waits."""
    if item.kind is Kind.RECEIPT:
        return _about_receipt(shop, item.pk)
    if item.kind is Kind.ROW:
        return _about_row(shop, item.pk)
    if item.kind is Kind.SELLER:
        return _about_seller(shop, item.pk)
    return _about_counterparty(shop, item.pk)


def _about_receipt(shop: Shop, receipt_id: int) -> Asking | None:
    receipt = shop.receipts.filter(pk=receipt_id).first()
    if receipt is None or not receipt.is_waiting:
        return None
    return Asking({step: [receipt_id] for step in _RECEIPT_STEPS})


def _about_row(shop: Shop, row_id: int) -> Asking | None:
    row = statements.questions(shop).filter(pk=row_id).first()
    if row is None:
        return None
    if vars(row)["is_one_of_several"]:
        return Asking({"invoice_covers": [row.asked_entry_id or 0]}, {"invoice_step": "invoice_covers"})
    if row.question == Question.INVOICE:
        return Asking({"book_invoice": [row.pk]}, {"invoice_step": "book_invoice"}, [row.pk])
    if row.question == Question.COUNTED_TWICE:
        return Asking({}, {"row": row})
    steps = {"answer_row": [row.pk]}
    if row.question == Question.PAYMENT and row.asked_entry_id:
        steps["invoice_covers"] = [row.asked_entry_id]
    return Asking(steps, {"row": row}, [row.pk])


def _about_counterparty(shop: Shop, row_id: int) -> Asking | None:
    waiting = bank.unexplained_rows(shop)
    row = waiting.filter(pk=row_id).first()
    if row is None:
        return None
    is_deposit = row.amount_krw < 0
    asked = bank.question_about(shop, row.counterparty, is_deposit=is_deposit)
    if asked is None:
        return None
    rows = waiting.filter(bank.direction(is_deposit), counterparty=row.counterparty)
    row_ids = list(rows.values_list("pk", flat=True))
    return Asking({"answer_counterparty": [asked.rows[0].pk]}, {"asked": asked}, row_ids)


def _about_seller(shop: Shop, row_id: int) -> Asking | None:
    briefs = queue.waiting_sellers(shop).get(row_id, [])
    question = next(iter(review.about_sellers(shop, [briefs], stock_account(shop))), None)
    if question is None:
        return None
    row_ids = [purchase.row.pk for purchase in question.purchases if purchase.row]
    return Asking({"answer_account": []}, {"question": question}, row_ids)
