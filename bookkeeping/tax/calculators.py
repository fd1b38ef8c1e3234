"""The arithmetic of a VAT return, from a period's totals. Nothing here reads the books."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Literal

from bookkeeping.tax.rates import Rate, rate

DeemedGroup = Literal["restaurant", "bakery", "manufacturing", "other"]
RatioGroup = Literal["retail", "manufacturing", "lodging", "service", "professional"]


@dataclass(frozen=True)
class TradeShare:
    """The share of a period's totals that belongs to one trade, where the shop had several in that period."""

    deemed_group: DeemedGroup
    ratio_group: RatioGroup
    supply_krw: int
    sales_krw: int  # with VAT
    exempt_food_krw: int


@dataclass(frozen=True)
class DeemedCredit:
    """의제매입세액공제."""

    purchases_krw: int
    cap: Rate
    cap_krw: int
    rate: Rate
    earlier: tuple["DeemedCredit", ...] = ()  # one for each earlier trade

    @property
    def is_capped(self) -> bool:
        return self.purchases_krw > self.cap_krw

    @property
    def credit_krw(self) -> int:
        own_krw = self.rate.of(min(self.purchases_krw, self.cap_krw))
        return own_krw + sum(each.credit_krw for each in self.earlier)


@dataclass(frozen=True)
class CardCredit:
    """신용카드 발행세액공제."""

    sales_krw: int
    rate: Rate
    used_krw: int
    room_krw: int  # what the yearly cap has left
    tax_before_krw: int

    @property
    def earned_krw(self) -> int:
        return self.rate.of(max(self.sales_krw, 0))

    @property
    def credit_krw(self) -> int:
        return min(self.earned_krw, self.room_krw, max(self.tax_before_krw, 0))


@dataclass(frozen=True)
class Return:
    sales_tax_krw: int
    purchase_credit_krw: int
    card: CardCredit
    tax_krw: int  # after the credits, before the prepayment
    prepaid_krw: int
    deemed: DeemedCredit | None = None
    ratio: Rate | None = None
    purchase_rate: Rate | None = None
    is_waived: bool = False
    sales_by_ratio: tuple[tuple[int, Rate], ...] = ()  # a 간이과세자's sales in each trade, with that trade's ratio

    @property
    def payable_krw(self) -> int:
        """Negative for a refund. The last digit is neither paid nor refunded."""
        left = self.tax_krw - self.prepaid_krw
        whole_tens = abs(left) // 10 * 10
        return whole_tens if left >= 0 else -whole_tens


def general_return(
    *,
    on: date,
    trade: DeemedGroup,
    supply_krw: int,
    output_vat_krw: int,
    input_vat_krw: int,
    exempt_food_krw: int,
    card_sales_krw: int,
    card_credit_used_krw: int = 0,
    prepaid_krw: int = 0,
    earlier_trades: Sequence[TradeShare] = (),
) -> Return:
    """A 일반과세자's half-year that ends ``on``. The amounts are the whole period's, earlier trades included.

    The tax is the VAT on sales, less the VAT on purchases, the deemed credit and the card-sales credit, in that order.
    A restaurant in 2026 has 9,000,000 on sales, 2,500,000 on purchases, 36,000,000 of exempt food and 88,000,000 of
    card sales: 9,000,000 - 2,500,000 - 2,972,477 (9/109 of the food) - 1,144,000 (1.3% of the cards) = 2,383,523.
    """
    deemed = _deemed_credit_by_trade(on, trade, supply_krw, exempt_food_krw, earlier_trades)
    before_card_credit = output_vat_krw - input_vat_krw - deemed.credit_krw
    card = _card_credit(on, card_sales_krw, card_credit_used_krw, before_card_credit)
    return Return(
        sales_tax_krw=output_vat_krw,
        purchase_credit_krw=input_vat_krw,
        card=card,
        tax_krw=before_card_credit - card.credit_krw,
        prepaid_krw=prepaid_krw,
        deemed=deemed,
    )


def simplified_return(
    *,
    on: date,
    trade: RatioGroup,
    sales_krw: int,
    purchases_krw: int,
    card_sales_krw: int,
    months: int = 12,
    card_credit_used_krw: int = 0,
    prepaid_krw: int = 0,
    earlier_trades: Sequence[TradeShare] = (),
) -> Return:
    """A 간이과세자's period of ``months`` that ends ``on``. Sales and purchases include their VAT.

    The tax on sales is 10% of the trade's value-added ratio of them. Purchases and card sales earn credits, which are
    never refunded. A restaurant in 2026 has 70,000,000 of sales, 60,000,000 of them by card, and 30,000,000 of
    purchases: 1,050,000 (15% and 10%) - 150,000 (0.5% of the purchases) - 780,000 (1.3% of the cards) = 120,000.
    """
    ratio = rate(f"ratio.{trade}", on)
    sales_by_ratio = [(each.sales_krw, rate(f"ratio.{each.ratio_group}", on)) for each in earlier_trades]
    sales_by_ratio.append((sales_krw - sum(each.sales_krw for each in earlier_trades), ratio))
    value_added = sum(sales * its_ratio.value for sales, its_ratio in sales_by_ratio)
    sales_tax = int(value_added * rate("vat", on).value)

    purchase_rate = rate("simplified.purchases", on)
    purchase_credit = purchase_rate.of(purchases_krw)
    before_card_credit = max(sales_tax - purchase_credit, 0)
    card = _card_credit(on, card_sales_krw, card_credit_used_krw, before_card_credit)

    # The threshold is for a year's sales, so a shorter period's are scaled up.
    is_waived = sales_krw * 12 < rate("simplified.waiver", on).won * months
    return Return(
        sales_tax_krw=sales_tax,
        purchase_credit_krw=purchase_credit,
        card=card,
        tax_krw=0 if is_waived else before_card_credit - card.credit_krw,
        prepaid_krw=prepaid_krw,
        ratio=ratio,
        purchase_rate=purchase_rate,
        is_waived=is_waived,
        sales_by_ratio=tuple(sales_by_ratio),
    )


def deemed_credit(
    *, on: date, trade: DeemedGroup, supply_krw: int, purchases_krw: int, period_supply_krw: int | None = None
) -> DeemedCredit:
    """A rate of the exempt food, of which no more counts than a share of sales (the cap).

    The trade and the size of the half-year's sales choose both. A restaurant in 2026 with sales of 90,000,000 may count
    75% of them, 67,500,000, at 9/109. ``period_supply_krw`` gives the size where ``supply_krw`` is only one trade's.
    """
    size_krw = supply_krw if period_supply_krw is None else period_supply_krw
    is_restaurant = trade == "restaurant"
    is_large = size_krw > rate("deemed.upper_band", on).won
    if is_large:
        band = "high"
    elif is_restaurant and size_krw <= rate("deemed.lower_band", on).won:
        band = "low"
    else:
        band = "middle"
    cap = rate(f"cap.restaurant.{band}" if is_restaurant else f"cap.other.{band}", on)
    credit_rate = rate("deemed.small_restaurant" if is_restaurant and not is_large else f"deemed.{trade}", on)
    return DeemedCredit(purchases_krw, cap, cap.of(max(supply_krw, 0)), credit_rate)


def _deemed_credit_by_trade(
    on: date, trade: DeemedGroup, supply_krw: int, food_krw: int, earlier_trades: Sequence[TradeShare]
) -> DeemedCredit:
    """Each trade's food earns that trade's rate, and is capped by that trade's sales."""
    credit_of = partial(deemed_credit, on=on, period_supply_krw=supply_krw)
    earlier = tuple(
        credit_of(trade=each.deemed_group, supply_krw=each.supply_krw, purchases_krw=each.exempt_food_krw)
        for each in earlier_trades
    )
    latest = credit_of(
        trade=trade,
        supply_krw=supply_krw - sum(each.supply_krw for each in earlier_trades),
        purchases_krw=food_krw - sum(each.exempt_food_krw for each in earlier_trades),
    )
    return replace(latest, earlier=earlier)


def _card_credit(on: date, sales_krw: int, used_krw: int, tax_before_krw: int) -> CardCredit:
    room = max(rate("card.yearly_cap", on).won - used_krw, 0)
    return CardCredit(sales_krw, rate("card.rate", on), used_krw, room, tax_before_krw)
