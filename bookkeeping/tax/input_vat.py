"""Whether a purchase's VAT can be deducted. One SQL expression decides for every page and export.

The rules are a list, and the first that applies to a part gives its verdict. The law's refusals come first, then the
owner's own choice, then the doubts that the owner can settle. What passes them all is deductible.

For example, a card slip for 55,000 of fuel with VAT 5,000 names no vehicle. If the shop had only a truck on that day,
no rule applies and the 5,000 is deducted. With only a passenger car it is refused, and with both the owner is asked.
"""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db.models import Case, Q, QuerySet, TextChoices, Value, When
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.day_sums import HAS_EXEMPT_NUMBER
from bookkeeping.ledger.models import Category, Evidence, HometaxVat, Part, SellerType, VatOverride
from bookkeeping.shops import history
from bookkeeping.shops.models import CREDITABLE_VEHICLES, Shop
from bookkeeping.shops.timeline import Span

SLIPS = (Evidence.CARD_SLIP, Evidence.CASH_RECEIPT, Evidence.PERSONAL_CASH_RECEIPT)
UNQUALIFIED = (Evidence.PLAIN, Evidence.DELIVERY_NOTE, Evidence.TRANSFER)

_NEVER_TAXED = (Account.WAGES, Account.INTEREST, Account.INSURANCE, Account.TAXES, Account.DONATIONS, Account.FEES)
_NEVER = Q(pk__in=[])
_ON_SLIP = Q(evidence__in=SLIPS)
_ON_TAX_INVOICE = Q(evidence=Evidence.TAX_INVOICE)
_ON_UNCONFIRMED_SLIP = _ON_SLIP & ~Q(hometax_vat=HometaxVat.DEDUCTIBLE)
# The evidence has an amount, and calls no part of it VAT or exempt.
_NOT_BROKEN_DOWN = Q(vat_krw=0, exempt_krw=0) & ~Q(other_krw=0)
# Hometax's list always has the VAT, so a zero there is a real one.
_SLIP_WITHOUT_VAT = _ON_SLIP & _NOT_BROKEN_DOWN & Q(hometax_vat="")
# Its VAT was left blank, or it is zero-rated (영세율). Only its entry can say which.
INVOICE_WITHOUT_VAT = _ON_TAX_INVOICE & _NOT_BROKEN_DOWN


class Verdict(TextChoices):
    SALE = "sale", _("Sale")
    DEDUCTIBLE = "deductible", _("A business purchase with its VAT on qualified evidence.")
    PRIVATE = "private", _("It is private spending.")
    NO_VAT = "no_vat", _("It carries no VAT.")
    NO_EVIDENCE = "no_evidence", _("There is no card slip, cash receipt or tax invoice.")
    DECLINED = "declined", _("You chose not to deduct it.")
    ENTERTAINMENT = "entertainment", _("Meals and gifts for clients give no credit.")
    BARRED = "barred", _("Hometax lists it as never deductible.")
    EXEMPT_SELLER = "exempt_seller", _("The seller is exempt from VAT.")
    PASSENGER_CAR = "passenger_car", _("A passenger car's costs give no credit, even when it is used for the shop.")
    OWN_MEAL = "own_meal", _("With no employees, staff costs count as the owner's own.")
    FARE = "fare", _("Taxi, bus, rail and air fares give no credit.")
    PERSONAL_RECEIPT = (
        "personal_receipt",
        _("A 소득공제 or 자진발급 receipt: change it to 지출증빙 in Hometax (용도변경)."),
    )
    VAT_UNKNOWN = "vat_unknown", _("The VAT is not known. Import Hometax's list, or add the slip or its VAT.")
    WHICH_VEHICLE = "which_vehicle", _("It depends on the vehicle. Name it on the entry or in the shop's profile.")
    WHOSE_MEAL = "whose_meal", _("It counts only for employees. Say in the shop's profile whether you have any.")
    OPTIONAL = "optional", _("Hometax leaves it out unless you say that it was for the business.")
    SMALL_SELLER = "small_seller", _("A 간이과세자's slip counts only if that seller may issue tax invoices.")
    UNCLASSIFIED = "unclassified", _("It has no specific account. Baths, hairdressers and tickets give no credit.")


ANSWERABLE = (Verdict.WHICH_VEHICLE, Verdict.WHOSE_MEAL, Verdict.OPTIONAL, Verdict.SMALL_SELLER, Verdict.UNCLASSIFIED)
REVIEW = (Verdict.PERSONAL_RECEIPT, Verdict.VAT_UNKNOWN, *ANSWERABLE)
NOT_DEDUCTIBLE = tuple(
    each for each in Verdict if each not in (Verdict.SALE, Verdict.DEDUCTIBLE, Verdict.NO_VAT, *REVIEW)
)
# The owner may know better than these; the other reasons are the law's.
OVERRIDABLE = (*ANSWERABLE, Verdict.DECLINED, Verdict.FARE, Verdict.OWN_MEAL)


def judged(shop: Shop, start: date, end: date) -> QuerySet[Part]:
    """The books of those days, each part with its ``verdict``."""
    return selectors.parts(shop, start, end).annotate(verdict=Judge(shop).of_parts())


def verdict(shop: Shop) -> Case:
    """An expression that fits both parts and day sums. ``Judge.of_parts`` knows more."""
    return Judge(shop).of_day_sums()


def during(spans: Iterable[Span[Any]]) -> Q:
    """The parts or day sums dated in any of the spans."""
    condition = _NEVER
    for span in spans:
        condition |= Q(day__range=(span.start, span.end))
    return condition


class Judge:
    """Reads the shop's profile once, and judges each row by what held on its day."""

    def __init__(self, shop: Shop) -> None:
        self.businesses = history.of_business(shop)
        self._vehicles = history.of_vehicles(shop)

    def of_parts(self) -> Case:
        blank_invoice = INVOICE_WITHOUT_VAT & Q(entry__vat_krw__isnull=True)
        return self._first_rule(vat_is_unknown=_SLIP_WITHOUT_VAT | blank_invoice)

    def of_day_sums(self) -> Case:
        """A day sum has no entry, so every ``INVOICE_WITHOUT_VAT`` is taken as blank."""
        return self._first_rule(vat_is_unknown=_SLIP_WITHOUT_VAT | INVOICE_WITHOUT_VAT)

    def _first_rule(self, vat_is_unknown: Q) -> Case:
        shows_no_vat = Q(vat_krw=0)
        is_qualified = _ON_SLIP | _ON_TAX_INVOICE
        staff_cost = Q(account=Account.WELFARE)

        # A vehicle cost that names no vehicle is judged by all those that the shop had on its day.
        names_no_vehicle = Q(account=Account.VEHICLE, vehicle=None)
        had_truck = self._had_vehicle(creditable=True)
        had_car = self._had_vehicle(creditable=False)
        had_only_trucks = had_truck & ~had_car
        had_only_cars = had_car & ~had_truck

        rules = [
            # There is nothing to deduct.
            (Q(flow=Flow.INCOME), Verdict.SALE),
            (Q(flow=Flow.PRIVATE), Verdict.PRIVATE),
            (Q(seller_type=SellerType.FOREIGN), Verdict.NO_VAT),
            (Q(evidence=Evidence.TRANSFER) & ~Q(account__in=_NEVER_TAXED), Verdict.NO_EVIDENCE),
            (shows_no_vat & ~vat_is_unknown, Verdict.NO_VAT),
            # The law or the owner refuses it.
            (~is_qualified, Verdict.NO_EVIDENCE),
            (Q(vat_override=VatOverride.NOT_DEDUCTIBLE), Verdict.DECLINED),
            (Q(account=Account.ENTERTAINMENT), Verdict.ENTERTAINMENT),
            (Q(hometax_vat=HometaxVat.BARRED), Verdict.BARRED),
            (Q(seller_type=SellerType.EXEMPT) | Q(HAS_EXEMPT_NUMBER), Verdict.EXEMPT_SELLER),
            (self._names_passenger_car(), Verdict.PASSENGER_CAR),
            (Q(evidence=Evidence.PERSONAL_CASH_RECEIPT), Verdict.PERSONAL_RECEIPT),
            # The owner's word settles all that follows.
            (Q(vat_override=VatOverride.DEDUCTIBLE) & ~shows_no_vat, Verdict.DEDUCTIBLE),
            (_ON_SLIP & Q(account=Account.TRAVEL, category=Category.TRANSPORT), Verdict.FARE),
            (shows_no_vat, Verdict.VAT_UNKNOWN),
            (Q(account=Account.CAR, vehicle=None), Verdict.WHICH_VEHICLE),
            (self._names_vehicle_not_had(), Verdict.WHICH_VEHICLE),
            (names_no_vehicle & had_only_cars, Verdict.PASSENGER_CAR),
            (names_no_vehicle & ~had_only_trucks, Verdict.WHICH_VEHICLE),
            (staff_cost & self._employees_were(None), Verdict.WHOSE_MEAL),
            (staff_cost & self._employees_were(False), Verdict.OWN_MEAL),
            (Q(hometax_vat=HometaxVat.OPTIONAL), Verdict.OPTIONAL),
            (_ON_UNCONFIRMED_SLIP & Q(seller_type=SellerType.SIMPLIFIED), Verdict.SMALL_SELLER),
            (_ON_UNCONFIRMED_SLIP & Q(account__in=(Account.OTHER, Account.TRAVEL)), Verdict.UNCLASSIFIED),
        ]
        cases = [When(condition, then=Value(found.value)) for condition, found in rules]
        return Case(*cases, default=Value(Verdict.DEDUCTIBLE.value))

    def _employees_were(self, answer: bool | None) -> Q:
        return during(span for span in self.businesses.spans if span.value.has_employees is answer)

    def _had_vehicle(self, *, creditable: bool) -> Q:
        had = [span for kinds in self._vehicles.values() for span in kinds.spans if span.value]
        return during(span for span in had if (span.value in CREDITABLE_VEHICLES) == creditable)

    def _names_passenger_car(self) -> Q:
        condition = _NEVER
        for vehicle, kinds in self._vehicles.items():
            as_car = [span for span in kinds.spans if span.value and span.value not in CREDITABLE_VEHICLES]
            condition |= Q(vehicle=vehicle.pk) & during(as_car)
        return condition

    def _names_vehicle_not_had(self) -> Q:
        condition = _NEVER
        for vehicle, kinds in self._vehicles.items():
            not_had = [span for span in kinds.spans if span.value is None]
            condition |= Q(vehicle=vehicle.pk) & during(not_had)
        return condition
