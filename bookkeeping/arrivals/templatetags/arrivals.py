from django import template

from bookkeeping.arrivals import notices
from bookkeeping.shops.models import Shop

register = template.Library()


@register.simple_tag
def arrival_notices(shop: Shop) -> notices.Notices:
    return notices.of(shop)
