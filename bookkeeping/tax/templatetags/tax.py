from typing import Any

from django import template
from django.urls import reverse

from bookkeeping.ledger.models import Entry
from bookkeeping.shops import profile
from bookkeeping.shops.models import Taxpayer
from bookkeeping.tax import selectors
from bookkeeping.tax.figures import FIGURES
from bookkeeping.tax.input_vat import OVERRIDABLE, REVIEW, Verdict
from bookkeeping.tax.rates import is_checked, rate

register = template.Library()


@register.inclusion_tag("tax/figure.html", takes_context=True)
def figure(context: Any, key: str, style: str = "", label: str = "", amount: int | None = None) -> dict[str, Any]:
    """A line of the worksheet that opens the entries behind ``key``."""
    sheet = context["sheet"]
    query = {"period": sheet.period.start.isoformat(), "figure": key}
    return {
        "label": label or FIGURES[key].label,
        "amount": sheet.totals[key] if amount is None else amount,
        "href": reverse("vat_entries", args=[context["request"].shop.pk], query=query),
        "style": style,
    }


@register.inclusion_tag("tax/input_vat.html", takes_context=True)
def input_vat(context: Any, entry: Entry) -> dict[str, Any]:
    taxpayer = profile.taxpayer_on(entry.shop, entry.purchased_on)
    rows = [] if taxpayer == Taxpayer.EXEMPT or entry.is_sale else selectors.verdicts_of(entry)
    # A 간이과세자 deducts no VAT. It gets a small share of the purchase as a credit instead.
    credit_rate = rate("simplified.purchases", entry.purchased_on) if taxpayer == Taxpayer.SIMPLIFIED else None
    for row in rows:
        if credit_rate and row["verdict"] == Verdict.DEDUCTIBLE:
            row["credit"] = credit_rate.of(row["gross"])
    verdicts = {row["verdict"] for row in rows}
    may_edit = "edit_books" in context["request"].rights
    return {
        "request": context["request"],
        "csrf_token": context.get("csrf_token"),
        "entry": entry,
        "rows": rows,
        "review": REVIEW,
        "credit_rate": credit_rate,
        "has_unchecked_rates": any("credit" in row for row in rows) and not is_checked(entry.purchased_on),
        "may_answer": bool(rows and may_edit and selectors.open_entries(entry.shop, [entry])),
        "may_deduct": verdicts & set(OVERRIDABLE),
        "may_decline": verdicts & {Verdict.DEDUCTIBLE, *REVIEW},
    }
