"""A doubt as a form asks it, and the answers that the form sends back."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import refunds, returned_items
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.ledger.values import EntryValues, Line
from bookkeeping.receipts import posting
from bookkeeping.receipts.corrections import WHICH_AMOUNT, fields_in_doubt, without_repeats
from bookkeeping.receipts.marks import Mark, PhotoPage, photo_pages
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation import doubts as catalogue
from bookkeeping.reconciliation import foreign
from bookkeeping.shops.models import Shop
from extraction.findings import Finding

__all__ = ["Mark", "PhotoPage", "fields_in_doubt", "photo_pages"]  # released here

# Nothing was read for these, so only filling in the field can answer them.
_ANSWERED_BY_TYPING = ("date_missing", "date_in_future", "total_not_printed", "foreign_currency", "vat_implausible")
_DATE_UNKNOWN = ("date_missing", "date_in_future")
_TOTAL_UNKNOWN = ("total_not_printed", "foreign_currency")


@dataclass(frozen=True)
class Choice:
    label: str
    text: str
    field: str
    value: int | str
    is_item_sum: bool = False


@dataclass(frozen=True)
class Question:
    finding: Finding
    key: str
    choices: list[Choice]
    needs_tick: bool
    is_ticked: bool
    entry: Entry | None
    coverable: list[tuple[Entry, bool]] = field(default_factory=list)  # each with whether it is ticked
    returnable: list[Line] = field(default_factory=list)
    related: list[Finding] = field(default_factory=list)  # other doubts that its answer settles

    @property
    def asks_for(self) -> str:
        """The field that the page moves into the question, if typing is its usual answer."""
        if self.finding.code in _DATE_UNKNOWN:
            return "purchased_on"
        return "total_krw" if self.finding.code in _TOTAL_UNKNOWN else ""

    @property
    def can_be_accepted(self) -> bool:
        return catalogue.can_be_accepted(self.finding) and self.finding.code not in _ANSWERED_BY_TYPING


@dataclass(frozen=True)
class Answers:
    keys: list[str]
    covers: list[int] | None  # None: the form did not ask
    purchase_id: int | None
    returned: list[int]  # positions among that purchase's items

    @classmethod
    def sent_in(cls, data: QueryDict | None) -> "Answers":
        data = data or QueryDict()
        return cls(
            keys=data.getlist("answered"),
            covers=typed.ids(data.getlist("covers")) if "covers" in data else None,
            purchase_id=next(iter(typed.ids(data.getlist("returned_from"))), None),
            returned=typed.ids(data.getlist("returned")),
        )

    def with_returned_items(self, shop: Shop, values: EntryValues, *, refund_id: int | None = None) -> EntryValues:
        if not self.returned or not values.is_refund:
            return values
        purchase = shop.entries.filter(pk=self.purchase_id or 0).first()
        if purchase is None:
            raise RefusedError(_("Choose the purchase that was refunded."))
        items = refunds.items_left(purchase, refund_id=refund_id)
        return values.but(lines=returned_items.chosen(items, self.returned, values.total_krw), refund_of_id=purchase.pk)


def ask(
    receipt: Receipt | None,
    doubts: Iterable[Finding],
    answered: Iterable[str] = (),
    covers: Collection[int] | None = None,
    *,
    shop: Shop | None = None,
) -> list[Question]:
    """About a receipt, or else about values that were typed for a shop."""
    shop = receipt.shop if receipt else shop
    printed_krw = receipt.reading.result.receipt.total_krw if receipt and receipt.reading else None
    answered = set(answered)
    doubts = list(doubts)
    about_the_amount = [doubt for doubt in doubts if doubt.code in WHICH_AMOUNT]
    questions = []
    for doubt in without_repeats(doubts):
        together = about_the_amount if doubt in about_the_amount else [doubt]
        choices = _distinct(choice for each in together for choice in _choices(each, printed_krw))
        key = catalogue.answer_key(doubt)
        named = _entries(shop, doubt, "entry_id")
        ticked = covers if covers is not None else typed.ids(str(doubt.values.get("suggested_ids", "")).split())
        questions.append(
            Question(
                finding=doubt,
                key=key,
                choices=_billed(receipt) if doubt.code == "foreign_currency" else choices,
                related=together[1:],
                needs_tick=doubt.code in catalogue.DOUBTS and catalogue.DOUBTS[doubt.code].needs_tick,
                is_ticked=key in answered,
                entry=named[0] if named else None,
                coverable=[(entry, entry.pk in ticked) for entry in _entries(shop, doubt, "candidate_ids")],
                returnable=[item for each in _entries(shop, doubt, "purchase_id") for item in refunds.items_left(each)],
            )
        )
    return sorted(questions, key=lambda question: not question.needs_tick)  # their answer can make the rest moot


def context(shop: Shop, doubts: list[Finding], answers: Answers) -> dict[str, Any]:
    """For ``receipts/questions.html``, on a form that was sent and is shown again."""
    return {
        "questions": ask(None, doubts, answers.keys, answers.covers, shop=shop),
        "in_doubt": fields_in_doubt(doubts),
        "asks_again": bool(doubts),
        "returned": answers.returned,
    }


def _entries(shop: Shop | None, doubt: Finding, name: str) -> list[Entry]:
    entry_ids = typed.ids(str(doubt.values.get(name, "")).split())
    if not (shop and entry_ids):
        return []
    return list(shop.entries.filter(pk__in=entry_ids).order_by("purchased_on", "pk"))


def _choices(doubt: Finding, printed_krw: int | None) -> list[Choice]:
    """One-tap answers. Each puts one of the doubt's values into a field of the form."""
    if doubt.code == "kind_unclear":
        return [Choice("", str(kind.label), "kind", kind.value) for kind in (Kind.PURCHASE, Kind.REFUND)]
    if doubt.code in _DATE_UNKNOWN:
        today = timezone.localdate()
        days = {_("Today"): today, _("Yesterday"): today - timedelta(days=1)}
        return [Choice(_short(day), name, "purchased_on", day.isoformat()) for name, day in days.items()]
    if doubt.code == catalogue.INVOICE_WITHOUT_VAT.code:
        return [_choice(_("A tenth on top"), "vat_krw", doubt.values["vat_krw"]), _choice(_("No VAT"), "vat_krw", 0)]
    yes = _("Yes, that is right")
    if doubt.code == catalogue.VAT_REFITTED.code:
        return [_choice(yes, "vat_krw", doubt.values["vat_krw"])]

    is_printed = doubt.values.get("total_krw") == printed_krw
    total = ("total_krw", _("Printed total") if is_printed else _("The total that you gave"))
    items = ("items_krw", _("Sum of the items"))
    offered = {
        "items_mismatch": [total, items],
        "items_above_total": [total, items],
        "vat_mismatch": [total, ("sum_krw", _("Sum of the tax lines"))],
        "tenders_mismatch": [total, ("paid_krw", _("Sum of the payments"))],
        "total_ambiguous": [("total_krw", ""), ("other_krw", "")],
        "readers_differ": [("total_krw", _("Built-in reader")), ("other_krw", _("AI model"))],
        "total_unsupported": [("total_krw", yes)],
        "date_ambiguous": [("date", ""), ("other_date", "")],
        "date_unclear": [("date", yes)],
        "date_old": [("date", yes)],
    }
    choices = []
    for name, label in offered.get(doubt.code, ()):
        value = doubt.values[name]
        if isinstance(value, str):
            choices.append(Choice(label, catalogue.spell(name, value), "purchased_on", value))
        elif value >= 0:  # a negative total would turn the entry into a refund
            choices.append(_choice(label, "total_krw", value, is_item_sum=name == "items_krw"))
    return choices


def _billed(receipt: Receipt | None) -> list[Choice]:
    """The card rows that may be a foreign paper's charge."""
    paper = posting.foreign_paper(receipt) if receipt else None
    if receipt is None or paper is None:
        return []
    if paper.foreign_total and not Decimal(paper.foreign_total):
        return [_choice(_("Nothing was billed"), "total_krw", 0)]
    keys = [charge.key for charge in foreign.Charges(receipt.shop, paper, is_sample=receipt.is_sample).offered]
    return _distinct(
        _choice(f"{_short(key.purchased_on)} · {key.merchant}", "total_krw", abs(key.total_krw)) for key in keys
    )


def _distinct(choices: Iterable[Choice]) -> list[Choice]:
    """Each value once, under its first label."""
    by_value: dict[int | str, Choice] = {}
    for choice in choices:
        by_value.setdefault(choice.value, choice)
    return list(by_value.values())


def _short(day: date) -> str:
    return date_format(day, "MONTH_DAY_FORMAT")


def _choice(label: str, target: str, amount_krw: int | str, *, is_item_sum: bool = False) -> Choice:
    return Choice(label, catalogue.spell(target, amount_krw), target, amount_krw, is_item_sum)
