from typing import Any

from django import template

from bookkeeping.routine import checklist
from bookkeeping.routine.checklist import Checklist
from bookkeeping.routine.wages import Pay
from bookkeeping.shops.access import ShopRequest

register = template.Library()


@register.inclusion_tag("routine/glance.html")
def checklist_glance(request: ShopRequest) -> dict[str, Any]:
    return {"shop": request.shop, "checklist": Checklist(request.shop, checklist.month_in_hand())}


@register.filter
def as_fields(pay: Pay) -> list[tuple[str, str]]:
    """As the form for wages would send it."""
    return [(name, str(value)) for name, value in vars(pay).items() if value is not None]
