"""The books as every export sees them: one row for each account of each live entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

from bookkeeping.ledger.accounts import Flow
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.statements.selectors import in_hometax
from bookkeeping.tax.figures import FOOD_EVIDENCE
from bookkeeping.tax.input_vat import Verdict, judged
from extraction.currencies import spelled

_COLUMNS = (
    "entry",
    "day",
    "kind",
    "flow",
    "account",
    "evidence",
    "channel",
    "business_number",
    "card_last4",
    "seller_type",
    "total_krw",
    "supply_krw",
    "vat_krw",
    "exempt_krw",
    "is_food",
    "verdict",
    "entry__merchant",
    "entry__memo",
    "entry__account",
    "entry__lines",
    "entry__approval_number",
    "entry__payment_method",
    "entry__currency",
    "entry__foreign_total",
)


@dataclass(frozen=True)
class Books:
    shop: Shop
    start: date
    end: date


@dataclass(slots=True)
class BookRow:
    part: Any  # the first of the account's parts, with _COLUMNS
    taxpayer: str
    in_hometax: bool
    total_krw: int
    supply_krw: int
    vat_krw: int
    exempt_krw: int
    food_krw: int

    @property
    def other_krw(self) -> int:
        """What the evidence calls neither taxable nor exempt, such as all of a slip that shows no VAT."""
        return self.total_krw - self.supply_krw - self.vat_krw - self.exempt_krw

    @property
    def deducted_vat_krw(self) -> int:
        """A 간이과세자 deducts none: its credit is a share of the whole purchase."""
        return self.vat_krw if self.is_deductible and self.taxpayer != Taxpayer.SIMPLIFIED else 0

    @property
    def is_deductible(self) -> bool:
        """Whether the purchase earns a credit on the return."""
        return self.part.verdict == Verdict.DEDUCTIBLE and self.taxpayer != Taxpayer.EXEMPT

    @property
    def book_vat_krw(self) -> int:
        """Only a 일반과세자 splits VAT off, and VAT that is not credited is part of the cost."""
        is_split = self.taxpayer == Taxpayer.GENERAL and (self.is_deductible or self.part.flow == Flow.INCOME)
        return self.vat_krw if is_split else 0

    @property
    def book_amount_krw(self) -> int:
        return self.total_krw - self.book_vat_krw

    @property
    def description(self) -> str:
        """The memo, or else the first item booked to this row's account, or else the amount in a foreign currency."""
        if self.part.entry__memo:
            return str(self.part.entry__memo)
        for line in self.part.entry__lines:
            account = line.get("account") or self.part.entry__account
            is_shared_adjustment = line.get("kind", "item") != "item" and not line.get("account")
            if account == self.part.account and line.get("name") and not is_shared_adjustment:
                return f"{line['name']} 등"
        return spelled(self.part.entry__currency, self.part.entry__foreign_total)


def book_rows(books: Books, *, with_private: bool = False) -> Iterator[BookRow]:
    listed = {each for (each,) in books.shop.entries.filter(pk__in=in_hometax(books.shop)).values_list("pk")}
    for start, end, taxpayer in profile.taxpayer_spans(books.shop, books.start, books.end):
        parts = judged(books.shop, start, end).order_by("day", "entry", "pk")
        if not with_private:
            parts = parts.exclude(flow=Flow.PRIVATE)
        found: Any = parts.values_list(*_COLUMNS, named=True).iterator()
        for _key, grouped in groupby(found, lambda part: (part.entry, part.account)):
            group = list(grouped)  # the ledger puts an account's VAT on its first part
            food = [part for part in group if part.is_food and part.evidence in FOOD_EVIDENCE]
            yield BookRow(
                part=group[0],
                taxpayer=taxpayer,
                in_hometax=group[0].entry in listed,
                total_krw=sum(part.total_krw for part in group),
                supply_krw=sum(part.supply_krw for part in group),
                vat_krw=sum(part.vat_krw for part in group),
                exempt_krw=sum(part.exempt_krw for part in group),
                food_krw=sum(part.exempt_krw for part in food),
            )
