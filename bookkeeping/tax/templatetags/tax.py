from typing import Any

from django import template
from django.urls import reverse

from bookkeeping.ledger.models import Entry
from bookkeeping.shops import profile
from bookkeeping.shops.models import Taxpayer
from bookkeeping.tax import selectors
from bookkeeping.tax.figures import FIGURES
from bookkeeping.tax.input_vat import OVERRIDABLE, REVIEW, Verdict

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
    is_exempt = profile.taxpayer_on(entry.shop, entry.purchased_on) == Taxpayer.EXEMPT
    rows = [] if is_exempt or entry.values.is_sale else selectors.verdicts_of(entry)
    verdicts = {row["verdict"] for row in rows}
    return {
        "request": context["request"],
        "csrf_token": context.get("csrf_token"),
        "entry": entry,
        "rows": rows,
        "review": REVIEW,
        "may_deduct": verdicts & set(OVERRIDABLE),
        "may_decline": verdicts & {Verdict.DEDUCTIBLE, *REVIEW},
    }
