"""What a year's VAT returns do to its revenue and costs."""

from dataclasses import dataclass

from bookkeeping.shops.models import Shop, Taxpayer
from bookkeeping.tax.periods import periods_of
from bookkeeping.tax.worksheet import worksheet


@dataclass(frozen=True)
class VatEffects:
    card_credit_krw: int = 0  # revenue
    deemed_credit_krw: int = 0  # lowers the cost of materials
    simplified_vat_krw: int = 0  # an expense, since a 간이과세자's revenue includes its VAT
    is_known: bool = True  # false while the profile lacks a trade or a taxpayer type for some period


def vat_effects(shop: Shop, year: int) -> VatEffects:
    periods = [period for period in periods_of(shop, year) if period.taxpayer != Taxpayer.EXEMPT]
    sheets = [sheet for period in periods if (sheet := worksheet(shop, period))]
    # A waived return pays nothing, and so uses no credit.
    paying = [sheet for sheet in sheets if not sheet.result.is_waived]
    simplified = [sheet for sheet in paying if sheet.period.taxpayer == Taxpayer.SIMPLIFIED]
    return VatEffects(
        card_credit_krw=sum(sheet.result.card.credit_krw for sheet in paying),
        deemed_credit_krw=sum(sheet.result.deemed.credit_krw for sheet in paying if sheet.result.deemed),
        simplified_vat_krw=sum(sheet.result.tax_krw for sheet in simplified),
        is_known=len(sheets) == len(periods),
    )
