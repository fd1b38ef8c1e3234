"""From business income to the tax to pay. Nothing here reads the books.

An owner with a spouse has income of 30,000,000 and paid 2,000,000 into 국민연금. Her deductions are 5,000,000, so her
tax base is 25,000,000 and its tax 2,490,000. The standard credit of 70,000 leaves 2,420,000 for the year. She paid
1,000,000 in November, so 1,420,000 is due in May, with 242,000 of local tax.
"""

from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from bookkeeping.income_tax.family import Family
from bookkeeping.income_tax.models import YearFacts
from bookkeeping.tax.rates import Rate, band_of, by_bands, rate

_INTERIM_UNIT_KRW = 1_000
_PAYMENT_UNIT_KRW = 10

Item = tuple[str, int]


@dataclass(frozen=True)
class Tax:
    last_day: date
    income_krw: int
    deductions: list[Item]
    credits: list[Item]
    penalty_krw: int
    interim_paid_krw: int
    withheld_krw: int

    @property
    def tax_base_krw(self) -> int:
        return max(self.income_krw - _sum(self.deductions), 0)

    @property
    def top_rate(self) -> Rate:
        return band_of("income", self.last_day, self.tax_base_krw)

    @property
    def computed_krw(self) -> int:
        """산출세액."""
        return by_bands("income", self.last_day, self.tax_base_krw)

    @property
    def income_tax_krw(self) -> int:
        """For the year, before what was prepaid. Credits are never refunded, and do not lessen a penalty."""
        return max(self.computed_krw - _sum(self.credits), 0) + self.penalty_krw

    @property
    def payable_krw(self) -> int:
        """Negative for a refund."""
        return _rounded_down(self.income_tax_krw - self.interim_paid_krw - self.withheld_krw, _PAYMENT_UNIT_KRW)

    @property
    def local_tax_krw(self) -> int:
        return rate("local.share", self.last_day).of(self.income_tax_krw)

    @property
    def local_payable_krw(self) -> int:
        """Local tax is withheld with income tax, but has no interim payment."""
        withheld_krw = rate("local.share", self.last_day).of(self.withheld_krw)
        return _rounded_down(self.local_tax_krw - withheld_krw, _PAYMENT_UNIT_KRW)

    @property
    def total_payable_krw(self) -> int:
        return self.payable_krw + self.local_payable_krw

    @property
    def to_pay_krw(self) -> int:
        """Local tax is due in May even if income tax is refunded, which happens later."""
        return max(self.payable_krw, 0) + max(self.local_payable_krw, 0)

    @property
    def next_interim_krw(self) -> int:
        """What next November's bill will ask for."""
        paid_krw = max(self.income_tax_krw - self.withheld_krw, 0)
        half_krw = _rounded_down(rate("interim.share", self.last_day).of(paid_krw), _INTERIM_UNIT_KRW)
        return half_krw if half_krw >= rate("interim.minimum", self.last_day).won else 0


def tax_on(income_krw: int, *, family: Family, facts: YearFacts, penalty_krw: int = 0) -> Tax:
    last_day = date(facts.year, 12, 31)
    losses_krw = min(facts.losses_brought_krw, max(income_krw, 0))
    after_losses_krw = income_krw - losses_krw
    umbrella_cap_krw = band_of("umbrella", last_day, after_losses_krw).won
    deductions = [
        (_("Losses brought forward"), losses_krw),
        (_("Basic deduction"), family.basic_deduction_krw),
        (_("Additional deductions"), family.additional_deduction_krw(after_losses_krw)),
        (_("National pension"), facts.national_pension_krw),
        (_("노란우산 deduction"), min(facts.umbrella_krw, umbrella_cap_krw)),
    ]
    tax_credits = [
        (_("Child credit"), family.child_credit_krw),
        (_("Pension-account credit"), _pension_credit(facts, after_losses_krw, last_day)),
        (_("Marriage credit"), rate("credit.marriage", last_day).won if facts.was_married_this_year else 0),
        (_("Standard credit"), rate("credit.standard", last_day).won),
    ]
    return Tax(
        last_day=last_day,
        income_krw=income_krw,
        deductions=[item for item in deductions if item[1]],
        credits=[item for item in tax_credits if item[1]],
        penalty_krw=penalty_krw,
        interim_paid_krw=facts.interim_paid_krw or 0,
        withheld_krw=facts.withheld_krw,
    )


def _pension_credit(facts: YearFacts, income_krw: int, on: date) -> int:
    savings_krw = min(facts.pension_savings_krw, rate("credit.pension.savings_cap", on).won)
    paid_krw = min(savings_krw + facts.retirement_pension_krw, rate("credit.pension.cap", on).won)
    band = "low" if income_krw <= rate("credit.pension.band", on).won else "high"
    return rate(f"credit.pension.{band}", on).of(paid_krw)


def _sum(items: list[Item]) -> int:
    return sum(amount_krw for _label, amount_krw in items)


def _rounded_down(amount_krw: int, unit_krw: int) -> int:
    """Towards zero, for a refund too."""
    whole_units = abs(amount_krw) // unit_krw * unit_krw
    return whole_units if amount_krw >= 0 else -whole_units
