from datetime import date
from urllib.parse import urlencode

from django import template

register = template.Library()


@register.filter
def month_query(day: date) -> str:
    """Opens the profit pages on that day's month."""
    return urlencode({"year": day.year, "month": day.month})
