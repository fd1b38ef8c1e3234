"""A random year of a restaurant, and what it should add up to. The sums here use none of the product's code."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta

from hypothesis import strategies as st

from bookkeeping.ledger import services
from bookkeeping.ledger.models import Basis
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops import profile

FIRST_DAY = date(2026, 1, 1)
LAST_DAY = date(2026, 12, 31)
INCOME = ("sales", "other_income")
FOOD = ("goods", "materials")
# A vehicle cost's VAT waits for review here, since the shop has named no vehicle.
NOT_DEDUCTED = ("entertainment", "vehicle", "private")
COSTS = (*FOOD, "supplies", "rent", "welfare", "entertainment", "vehicle")


@dataclass(frozen=True)
class Item:
    account: str
    elevenths: int
    is_exempt: bool

    @property
    def total(self):
        return 11 * self.elevenths

    @property
    def vat(self):
        return 0 if self.is_exempt else self.elevenths


@dataclass(frozen=True)
class Deal:
    day: date
    items: list[Item]
    evidence: str = "plain"
    channel: str = ""  # a sale has one
    sign: int = 1
    is_void: bool = False
    returned_after_days: int | None = None

    @property
    def refund(self):
        if self.returned_after_days is None or self.is_void:
            return None
        day = min(self.day + timedelta(days=self.returned_after_days), LAST_DAY)
        return replace(self, day=day, sign=-1, returned_after_days=None)


@dataclass(frozen=True)
class Year:
    taxpayers: list[tuple[date, str]]  # each with its first day
    deals: list[Deal]

    def taxpayer_on(self, day):
        return [taxpayer for since, taxpayer in self.taxpayers if since <= day][-1]

    def counted(self, start=FIRST_DAY, end=LAST_DAY):
        """Each item of those days' live deals and refunds, with its deal."""
        deals = [each for deal in self.deals for each in (deal, deal.refund) if each and not each.is_void]
        return [(deal, item) for deal in deals if start <= deal.day <= end for item in deal.items]

    def book_amount(self, deal, item):
        passes_vat_on = self.taxpayer_on(deal.day) == "general" and (deal.channel or earns_credit(deal, item))
        return deal.sign * (item.total - item.vat if passes_vat_on else item.total)

    def by_account(self, start=FIRST_DAY, end=LAST_DAY):
        amounts = Counter()
        for deal, item in self.counted(start, end):
            amounts[item.account] += self.book_amount(deal, item)
        return amounts

    def with_refund(self, deal, account):
        """What a purchase has in an account once its refund is taken off."""
        both = [each for each in (deal, deal.refund) if each and not each.is_void]
        return sum(self.book_amount(each, item) for each in both for item in each.items if item.account == account)


def earns_credit(deal, item):
    return not deal.channel and deal.evidence != "plain" and item.account not in NOT_DEDUCTED and not item.is_exempt


def sum_of(amounts, accounts):
    return sum(amounts[account] for account in accounts)


def _items(accounts, most_elevenths, is_exempt):
    return st.builds(Item, st.sampled_from(accounts), st.integers(1, most_elevenths), is_exempt)


def _one_in(count):
    return st.sampled_from([False] * (count - 1) + [True])


_DAYS = st.dates(FIRST_DAY, LAST_DAY) | st.sampled_from([FIRST_DAY, date(2026, 6, 30), date(2026, 7, 1), LAST_DAY])
_PURCHASES = st.builds(
    Deal,
    day=_DAYS,
    items=st.lists(_items([*COSTS, *FOOD, "equipment", "private"], 200_000, _one_in(3)), min_size=1, max_size=3),
    evidence=st.sampled_from(["card_slip", "cash_receipt", "tax_invoice", "plain"]),
    is_void=_one_in(6),
    returned_after_days=st.sampled_from([None, None, None, 0, 45]),
)
_SALES = st.builds(
    Deal,
    day=_DAYS,
    items=st.lists(_items(["sales"], 4_000_000, _one_in(4)), min_size=1, max_size=2),
    channel=st.sampled_from(["card", "cash_receipt", "baemin", "other"]),
    sign=st.sampled_from([1, 1, 1, 1, -1]),
    is_void=_one_in(6),
)
_SUBSIDIES = st.builds(
    Deal,
    day=_DAYS,
    items=st.lists(_items(["other_income"], 100_000, st.just(True)), min_size=1, max_size=1),
    channel=st.just("other"),
)


@st.composite
def deals(draw):
    sales = draw(st.lists(_SALES, min_size=1, max_size=5))
    return sales + draw(st.lists(_PURCHASES, min_size=1, max_size=8)) + draw(st.lists(_SUBSIDIES, max_size=1))


def record(year, shop, user):
    profile.update_profile(shop, trade="restaurant", has_employees=True)
    for since, taxpayer in year.taxpayers:
        profile.set_taxpayer(shop, taxpayer=taxpayer, starts_on=since)
    for number, deal in enumerate(year.deals):
        entry = services.post_entry(shop, _values(deal, number), user=user, basis=Basis.PERSON)
        if deal.is_void:
            services.set_void(entry, void=True, user=user)
        if deal.refund:
            refund = _values(deal.refund, number).but(refund_of_id=entry.pk)
            services.post_entry(shop, refund, user=user, basis=Basis.PERSON)


def _values(deal, number):
    values = EntryValues(
        purchased_on=deal.day,
        account=deal.items[0].account,
        total_krw=sum(item.total for item in deal.items),
        vat_krw=sum(item.vat for item in deal.items),
        tax_free_krw=sum(item.total for item in deal.items if item.is_exempt),
    )
    if deal.channel:
        return values.but(kind="sale" if deal.sign > 0 else "sale_refund", channel=deal.channel)
    return values.but(
        kind="purchase" if deal.sign > 0 else "refund",
        merchant=f"거래처 {number}",
        evidence=deal.evidence,
        lines=[{"amount_krw": item.total, "account": item.account, "tax_free": item.is_exempt} for item in deal.items],
    )
