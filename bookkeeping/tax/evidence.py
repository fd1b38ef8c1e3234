"""Purchases that needed qualified evidence and have none, with what that may cost.

Some purchases need none (소득세법 시행령 제208조의2). The account shows a few of these, and the business number a
government seller, and the form for wages a fee from which tax was withheld. The books cannot show the rest, so the
owner says it of the seller. No such reason spares entertainment, which has stricter rules of its own.

For example, plain receipts are all there is for 100,000 of goods, a fee of 1,000,000 from which 3.3% was withheld,
and a client's dinner of 50,000. The fee is left off, the dinner is no expense, and the penalty is 2% of the goods:
2,000, or nothing for a small business.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Case, Q, Sum, TextChoices, Value, When
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.typed import squeezed
from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import Category, Channel
from bookkeeping.shops.models import Shop
from bookkeeping.tax.business_size import BusinessSize, size_in
from bookkeeping.tax.input_vat import UNQUALIFIED
from bookkeeping.tax.models import SellerReason
from bookkeeping.tax.rates import Rate, is_checked, rate

_GOVERNMENT = "83"  # the middle digits of a business number

Row = dict[str, Any]


class AccountReason(TextChoices):
    NO_PURCHASE = "no_purchase", _("Wages, taxes and donations are not purchases from a business.")
    WITHHELD = "tax_withheld", _("A fee from which tax was withheld needs no qualified evidence.")
    FINANCE = "finance", _("Interest and insurance need no qualified evidence.")
    CARD_FEES = "card_fees", _("A card company's fees need no qualified evidence.")
    TELECOM = "telecom", _("Phone and internet bills need no qualified evidence.")
    FARE = "fare", _("Fares need no qualified evidence.")


# A freelancer's tax that nobody gave is computed, and so was withheld.
_HAS_TAX_WITHHELD = Q(entry__wage__income_tax_krw__gt=0) | Q(
    entry__wage__worker="freelancer", entry__wage__income_tax_krw__isnull=True
)
_NO_PURCHASES = (Account.WAGES, Account.TAXES, Account.DONATIONS)
_FINANCE = (Account.INTEREST, Account.INSURANCE)
_SPARED_ACCOUNTS = (*_NO_PURCHASES, *_FINANCE, Account.TELECOM)
_ACCOUNT_REASON = Case(
    When(account__in=_NO_PURCHASES, then=Value(AccountReason.NO_PURCHASE.value)),
    When(_HAS_TAX_WITHHELD, then=Value(AccountReason.WITHHELD.value)),
    When(account__in=_FINANCE, then=Value(AccountReason.FINANCE.value)),
    When(entry__fees__channel=Channel.CARD, then=Value(AccountReason.CARD_FEES.value)),
    When(account=Account.TELECOM, then=Value(AccountReason.TELECOM.value)),
    When(account=Account.TRAVEL, category=Category.TRANSPORT, then=Value(AccountReason.FARE.value)),
    default=Value(""),
)


@dataclass(frozen=True)
class Unevidenced:
    rows: list[Any]
    threshold: Rate
    penalty: Rate
    listing_penalty: Rate
    left_off: list[Row] = field(default_factory=list)  # each with its ``reason``, and whether that ``is_stated``
    size: BusinessSize | None = None
    has_unchecked_rates: bool = False

    @property
    def disallowed_krw(self) -> int:
        """Entertainment is not fined: it stops being an expense, for a small business too."""
        return sum(row["entertainment_krw"] for row in self.rows)

    @property
    def fined_krw(self) -> int:
        if self.size and self.size.is_small:
            return 0
        return sum(row["amount_krw"] for row in self.rows) - self.disallowed_krw

    @property
    def penalty_krw(self) -> int:
        return self.penalty.of(self.fined_krw)


def unevidenced(shop: Shop, year: int, *, skip_spared_accounts: bool = False) -> Unevidenced:
    """The year's purchases over the threshold that have only a plain receipt, a delivery note or a transfer.

    Most of them are wages and the like. Skipping those leaves ``left_off`` incomplete, and changes no amount.
    """
    end = date(year, 12, 31)
    threshold = rate("evidence.threshold", end)
    stated_reasons = dict(shop.exempt_sellers.filter(year=year).values_list("seller", "reason"))
    listed = []
    left_off = []
    for row in _purchases(shop, year, threshold.won, _SPARED_ACCOUNTS if skip_spared_accounts else ()):
        stated = stated_reasons.get(seller_key(row["entry"], row["business_number"], row["entry__merchant"]))
        reason = _reason(row, stated)
        listed_krw = row["entertainment_krw"] if reason else row["amount_krw"]
        if listed_krw:
            listed.append(row | {"amount_krw": listed_krw})
        if spared_krw := row["amount_krw"] - listed_krw:
            left_off.append(row | {"amount_krw": spared_krw, "reason": reason, "is_stated": reason == stated})
    return Unevidenced(
        rows=listed,
        threshold=threshold,
        penalty=rate("evidence.penalty", end),
        listing_penalty=rate("evidence.listing_penalty", end),
        left_off=left_off,
        size=size_in(shop, year),
        has_unchecked_rates=not is_checked(end),
    )


def seller_key(entry_id: int, business_number: str, merchant: str) -> str:
    """An entry that names no seller stands alone."""
    return business_number or squeezed(merchant) or f"#{entry_id}"


def _reason(row: Row, stated: str | None) -> AccountReason | SellerReason | None:
    if row["account_reason"]:
        return AccountReason(row["account_reason"])
    if stated:
        return SellerReason(stated)
    if row["business_number"][3:5] == _GOVERNMENT:
        return SellerReason.GOVERNMENT
    return None


def _purchases(shop: Shop, year: int, threshold_krw: int, skipped_accounts: Collection[str]) -> list[Row]:
    """A row for each entry, or several where its accounts have different reasons.

    The threshold applies to the whole receipt, but the amount is its business share less linked refunds. A receipt of
    50,000, of which 25,000 is private and 5,000 of the rest came back, gives 20,000. A refund counts
    against its purchase even if it comes in a later year.
    """
    lacks_evidence = Q(flow__in=(Flow.EXPENSE, Flow.ASSET), evidence__in=UNQUALIFIED) & ~Q(account__in=skipped_accounts)
    # The day sums say where to look, so that the index passes over all other parts.
    found_in = set(
        selectors.day_sums(shop, date(year, 1, 1), date.max).filter(lacks_evidence).values_list("day", "account")
    )
    if not found_in:
        return []
    days = {day for day, _account in found_in}
    accounts = {account for _day, account in found_in}
    parts: Any = shop.parts.filter(lacks_evidence, day__in=days, account__in=accounts, is_sample=False)
    parts = parts.annotate(account_reason=_ACCOUNT_REASON)
    sums = {
        "amount_krw": Sum("total_krw"),
        "entertainment_krw": Sum("total_krw", filter=Q(account=Account.ENTERTAINMENT), default=0),
    }
    large = parts.filter(day__year=year, entry__total_krw__gt=threshold_krw).order_by("day", "entry", "account_reason")
    found = large.values("entry", "day", "entry__merchant", "business_number", "account_reason").annotate(**sums)
    rows = {(row["entry"], row["account_reason"]): row for row in found}
    refunds = parts.filter(kind="refund", entry__refund_of__purchased_on__year=year)
    for refund in refunds.values("entry__refund_of", "account_reason").annotate(**sums):
        if row := rows.get((refund["entry__refund_of"], refund["account_reason"])):
            for name in sums:
                row[name] = max(row[name] + refund[name], 0)  # a refund's amounts are negative
            row["entertainment_krw"] = min(row["entertainment_krw"], row["amount_krw"])
    return list(rows.values())
