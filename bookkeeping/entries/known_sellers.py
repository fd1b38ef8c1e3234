"""The sellers that a shop has bought from, for completing a name as it is typed."""

from typing import NamedTuple

from django.db.models import Max

from bookkeeping.common.typed import clean_text
from bookkeeping.ledger import search
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.shops.models import Shop

MOST_OFFERED = 8
_LONGEST_NAME = 200


class KnownSeller(NamedTuple):
    merchant: str
    business_number: str
    account: str


def named_like(shop: Shop, text: str) -> list[KnownSeller]:
    """The most recently booked first, each with the account of its rule or else of its last entry."""
    words = clean_text(text[:_LONGEST_NAME]).split()
    if not words:
        return []
    named = shop.entries.live().spending().filter(is_sample=False)
    # The index finds a few entries at once. It knows a number only whole, so it is not asked for one.
    if indexed := [word for word in words if word.isalpha()]:
        named = named.filter(pk__in=search.matching_ids(shop.pk, " ".join(indexed)))
    for word in words:
        named = named.filter(merchant__icontains=word)
    latest = named.values("merchant").annotate(last_id=Max("pk"), number=Max("business_number"))
    found = list(latest.order_by("-last_id")[:MOST_OFFERED])
    last_entries = shop.entries.in_bulk([each["last_id"] for each in found])
    defaults = Defaults(shop)
    sellers = []
    for each in found:
        entry = last_entries[each["last_id"]]
        number = entry.business_number or each["number"]
        rule = defaults.find(number, entry.merchant)
        sellers.append(KnownSeller(entry.merchant, number, (rule and rule.account) or entry.account))
    return sellers
