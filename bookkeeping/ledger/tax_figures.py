"""An entry's supply value, VAT and exempt amount: whether they fit its total, and what they become with another."""

from typing import Any

from bookkeeping.ledger.values import TAX_FIGURES, EntryValues
from extraction.validation import TOLERANCE_KRW

_SMALLEST_USUAL_SALE_KRW = 1_000


def vat_within(gross_krw: int) -> int:
    """The VAT inside an amount that is all taxed, to the nearest won: 1,000 of 11,000."""
    return (gross_krw + 5) // 11


def rounding_slack(values: EntryValues) -> int:
    """Tills round the VAT of each line, and a day's sales add up many rounded sales."""
    if values.is_sale:
        return TOLERANCE_KRW + values.total_krw // _SMALLEST_USUAL_SALE_KRW
    return TOLERANCE_KRW + len(values.lines)


def is_vat_plausible(values: EntryValues) -> bool:
    """VAT is at most an eleventh of what is not exempt."""
    taxable_krw = max(values.total_krw - (values.tax_free_krw or 0), 0)
    return (values.vat_krw or 0) <= min(taxable_krw // 11 + rounding_slack(values), values.total_krw)


def of(values: EntryValues) -> dict[str, int | None]:
    return {name: getattr(values, name) for name in TAX_FIGURES}


def sum_of_figures(values: EntryValues) -> int:
    return sum(figure or 0 for figure in of(values).values())


def are_within_total(values: EntryValues) -> bool:
    """They may be less, since a deposit or a service charge is neither taxed nor exempt."""
    return sum_of_figures(values) <= values.total_krw + rounding_slack(values) + TOLERANCE_KRW


def is_supply_plausible(values: EntryValues) -> bool:
    if not (values.supply_krw and values.vat_krw):
        return True
    return values.vat_krw <= values.supply_krw // 10 + rounding_slack(values)


def fit(values: EntryValues) -> bool:
    return is_vat_plausible(values) and are_within_total(values) and is_supply_plausible(values)


def untaxed_krw(values: EntryValues) -> int:
    """What the VAT does not explain: the exempt amount, deposits and the like. Nothing if no VAT is given."""
    if values.vat_krw is None:
        return values.tax_free_krw or 0
    rest_krw = values.total_krw - 11 * values.vat_krw
    if rest_krw <= 11 * rounding_slack(values):
        return values.tax_free_krw or 0
    if values.supply_krw and values.vat_krw:
        return max(values.total_krw - values.supply_krw - values.vat_krw, 0)
    return rest_krw


def is_partly_taxed(values: EntryValues) -> bool:
    return 0 < untaxed_krw(values) < values.total_krw


def with_exempt_sales(values: EntryValues) -> EntryValues:
    """Sales of 1,110,000 with VAT of 10,000 are 110,000 of taxed sales and 1,000,000 of exempt ones."""
    if values.is_sale and values.vat_krw and values.tax_free_krw is None and (exempt_krw := untaxed_krw(values)):
        return values.but(tax_free_krw=exempt_krw)
    return values


def refitted(before: EntryValues, after: EntryValues) -> EntryValues:
    """Brings along the figures that a change left behind.

    A slip of 330,000 with a supply value of 300,000 and VAT of 30,000 is corrected to 33,000, and nothing else is
    touched: the two become 30,000 and 3,000. Of a slip that is partly exempt, the exempt amount stays and the rest is
    taxed. A figure that was given with the change is kept as given, and a blank one stays blank.
    """
    untouched = {name for name in TAX_FIGURES if getattr(after, name) == getattr(before, name)}
    is_new_total = after.total_krw != before.total_krw
    if is_new_total and sum_of_figures(after) == after.total_krw and fit(after):
        return after
    if not is_new_total and untouched == set(TAX_FIGURES):
        return after
    if after.is_sale and "vat_krw" in untouched and "tax_free_krw" not in untouched and not _has_its_tenth(after):
        after = after.but(vat_krw=None)  # a sale's VAT follows from its taxed part
    if is_new_total and {"vat_krw", "tax_free_krw"} <= untouched and not (after.vat_krw and _has_its_tenth(after)):
        after = after.but(**_vat_and_exempt(before, after.total_krw))
    if "supply_krw" in untouched and after.supply_krw:
        after = after.but(supply_krw=_supply(after))
    return after


def _has_its_tenth(values: EntryValues) -> bool:
    return values.vat_krw == vat_within(values.total_krw - (values.tax_free_krw or 0))


def _vat_and_exempt(before: EntryValues, total_krw: int) -> dict[str, Any]:
    untaxed = untaxed_krw(before)
    exempt = before.tax_free_krw
    if untaxed >= min(before.total_krw, total_krw) > 0:  # it cannot stay as it is, so it keeps its share
        untaxed = untaxed * total_krw // before.total_krw
        exempt = exempt and min(exempt * total_krw // before.total_krw, total_krw)
    vat = before.vat_krw and vat_within(max(total_krw - untaxed, 0))
    return {"vat_krw": vat, "tax_free_krw": exempt if total_krw else None}


def _supply(values: EntryValues) -> int | None:
    """What is left of the total, if the VAT is its tenth."""
    if not values.vat_krw:
        return None
    rest_krw = values.total_krw - values.vat_krw - (values.tax_free_krw or 0)
    return rest_krw if rest_krw >= 0 and abs(rest_krw // 10 - values.vat_krw) <= rounding_slack(values) else None
