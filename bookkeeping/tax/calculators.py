"""The arithmetic of a VAT return, from a period's totals. Nothing here reads the books."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from bookkeeping.tax.rates import Rate, rate

DeemedGroup = Literal["restaurant", "bakery", "manufacturing", "other"]
RatioGroup = Literal["retail", "manufacturing", "lodging", "service", "professional"]


@dataclass(frozen=True)
class DeemedCredit:
    """의제매입세액공제."""

    purchases_krw: int
    cap: Rate
    cap_krw: int
    rate: Rate

    @property
    def is_capped(self) -> bool:
        return self.purchases_krw > self.cap_krw

    @property
    def credit_krw(self) -> int:
        return self.rate.of(min(self.purchases_krw, self.cap_krw))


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

    @property
    def payable_krw(self) -> int:
        """Negative for a refund. The last digit is neither paid nor refunded."""
        left = self.tax_krw - self.prepaid_krw
        return abs(left) // 10 * (10 if left >= 0 else -10)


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
) -> Return:
    """A 일반과세자's half-year that ends ``on``."""
    deemed = deemed_credit(on=on, trade=trade, supply_krw=supply_krw, purchases_krw=exempt_food_krw)
    before = output_vat_krw - input_vat_krw - deemed.credit_krw
    card = _card_credit(on, card_sales_krw, card_credit_used_krw, before)
    return Return(output_vat_krw, input_vat_krw, card, before - card.credit_krw, prepaid_krw, deemed=deemed)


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
) -> Return:
    """A 간이과세자's period of ``months`` that ends ``on``. Sales and purchases include their VAT."""
    ratio, purchase_rate = rate(f"ratio.{trade}", on), rate("simplified.purchases", on)
    sales_tax = int(sales_krw * ratio.value * rate("vat", on).value)
    purchase_credit = purchase_rate.of(purchases_krw)
    is_waived = sales_krw * 12 < rate("simplified.waiver", on).won * months
    before = max(sales_tax - purchase_credit, 0)
    card = _card_credit(on, card_sales_krw, card_credit_used_krw, before)
    tax = 0 if is_waived else before - card.credit_krw
    return Return(
        sales_tax,
        purchase_credit,
        card,
        tax,
        prepaid_krw,
        ratio=ratio,
        purchase_rate=purchase_rate,
        is_waived=is_waived,
    )


def deemed_credit(*, on: date, trade: DeemedGroup, supply_krw: int, purchases_krw: int) -> DeemedCredit:
    is_restaurant, is_large = trade == "restaurant", supply_krw > rate("deemed.upper_band", on).won
    band = "high" if is_large else "middle"
    if is_restaurant and supply_krw <= rate("deemed.lower_band", on).won:
        band = "low"
    cap = rate(f"cap.{'restaurant' if is_restaurant else 'other'}.{band}", on)
    credit_rate = rate("deemed.small_restaurant" if is_restaurant and not is_large else f"deemed.{trade}", on)
    return DeemedCredit(purchases_krw, cap, cap.of(max(supply_krw, 0)), credit_rate)


def _card_credit(on: date, sales_krw: int, used_krw: int, tax_before_krw: int) -> CardCredit:
    room = max(rate("card.yearly_cap", on).won - used_krw, 0)
    return CardCredit(sales_krw, rate("card.rate", on), used_krw, room, tax_before_krw)
