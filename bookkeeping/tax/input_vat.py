"""Whether a purchase's VAT can be deducted. One SQL expression decides for every page and export."""

from datetime import date

from django.db.models import Case, Q, QuerySet, TextChoices, Value, When
from django.db.models.functions import Substr
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import Category, Evidence, HometaxVat, Part, SellerType, VatOverride
from bookkeeping.shops.models import Shop

SLIPS = (Evidence.CARD_SLIP, Evidence.CASH_RECEIPT, Evidence.PERSONAL_CASH_RECEIPT)
UNQUALIFIED = (Evidence.PLAIN, Evidence.DELIVERY_NOTE)
_EXEMPT_NUMBER = Exact(Substr("business_number", 4, 1), "9")  # middle digits 90 to 99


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
    return selectors.parts(shop, start, end).annotate(verdict=verdict(shop))


def verdict(shop: Shop) -> Case:
    """The first rule that applies."""
    vehicles = list(shop.vehicles.all())
    barred = [vehicle.pk for vehicle in vehicles if not vehicle.is_creditable]
    unnamed = Q(account=Account.VEHICLE, vehicle=None)
    slip, unconfirmed = Q(evidence__in=SLIPS), ~Q(hometax_vat=HometaxVat.DEDUCTIBLE)
    rules = [
        (Q(flow=Flow.INCOME), Verdict.SALE),
        (Q(flow=Flow.PRIVATE), Verdict.PRIVATE),
        (Q(vat_krw=0) & ~(slip & Q(exempt_krw=0, hometax_vat="") & ~Q(other_krw=0)), Verdict.NO_VAT),
        (~slip & ~Q(evidence=Evidence.TAX_INVOICE), Verdict.NO_EVIDENCE),
        (Q(vat_override=VatOverride.NOT_DEDUCTIBLE), Verdict.DECLINED),
        (Q(account=Account.ENTERTAINMENT), Verdict.ENTERTAINMENT),
        (Q(hometax_vat=HometaxVat.BARRED), Verdict.BARRED),
        (Q(seller_type=SellerType.EXEMPT) | Q(_EXEMPT_NUMBER), Verdict.EXEMPT_SELLER),
        (Q(vehicle__in=barred), Verdict.PASSENGER_CAR),
        (Q(evidence=Evidence.PERSONAL_CASH_RECEIPT), Verdict.PERSONAL_RECEIPT),
        (Q(vat_override=VatOverride.DEDUCTIBLE) & ~Q(vat_krw=0), Verdict.DEDUCTIBLE),
        (slip & Q(account=Account.TRAVEL, category=Category.TRANSPORT), Verdict.FARE),
        (Q(vat_krw=0), Verdict.VAT_UNKNOWN),
        (Q(account=Account.CAR, vehicle=None), Verdict.WHICH_VEHICLE),
    ]
    if barred or not vehicles:
        rules.append((unnamed, Verdict.PASSENGER_CAR if 0 < len(barred) == len(vehicles) else Verdict.WHICH_VEHICLE))
    if not shop.has_employees:
        rules.append(
            (Q(account=Account.WELFARE), Verdict.WHOSE_MEAL if shop.has_employees is None else Verdict.OWN_MEAL)
        )
    rules += [
        (Q(hometax_vat=HometaxVat.OPTIONAL), Verdict.OPTIONAL),
        (slip & unconfirmed & Q(seller_type=SellerType.SIMPLIFIED), Verdict.SMALL_SELLER),
        (slip & unconfirmed & Q(account__in=(Account.OTHER, Account.TRAVEL)), Verdict.UNCLASSIFIED),
    ]
    return Case(
        *(When(rule, then=Value(found.value)) for rule, found in rules), default=Value(Verdict.DEDUCTIBLE.value)
    )
