from typing import Any

from django import template

from bookkeeping.shops.access import ShopRequest

register = template.Library()

_MOST_LISTED = 8
# Pages that every shop has, so that switching can stay on them.
_SECTIONS = ("profit", "income_tax", "overview", "inbox", "ledger", "statements", "vat", "exports", "periods")


@register.inclusion_tag("shops/switcher.html")
def shop_switcher(request: ShopRequest) -> dict[str, Any]:
    others = request.user.memberships.exclude(shop=request.shop).select_related("shop").order_by("shop__name")
    here = request.resolver_match and request.resolver_match.url_name
    links = [
        (member.shop, here if here in _SECTIONS and "read_books" in member.rights else "shop")
        for member in others[: _MOST_LISTED + 1]
    ]
    return {"links": links[:_MOST_LISTED], "has_more": len(links) > _MOST_LISTED}
