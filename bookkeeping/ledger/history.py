"""What the accounts that people chose for a seller before say about its next purchase."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import Seller
from bookkeeping.ledger.models import Kind
from bookkeeping.ledger.suggesting import Confidence, Suggestion
from bookkeeping.shops.models import Shop

_MOST_ENTRIES = 10  # the latest are enough to go by


def chosen_accounts(shop: Shop, seller: Seller, without: Collection[int] = ()) -> list[str]:
    """The latest first. An asset says nothing about the seller's other goods, and 기타비용 says nothing at all."""
    purchases = shop.entries.counted().filter(kind=Kind.PURCHASE, is_sample=False, typed__has_key="account")
    purchases = purchases.exclude(account=Account.OTHER).exclude(pk__in=without)
    chosen = purchases.order_by("-pk").values_list("account", flat=True)
    if seller.business_number:
        if numbered := list(chosen.filter(business_number=seller.business_number)[:_MOST_ENTRIES]):
            return numbered
        chosen = chosen.exclude(business_number__gt="")  # with a filter, SQLite reads all that have no number
    return list(chosen.filter(merchant=seller.merchant)[:_MOST_ENTRIES]) if seller.merchant else []


def with_history(suggestion: Suggestion, chosen: Sequence[str]) -> Suggestion:
    """Choices that agree settle a seller that was in doubt. Any disagreement is a question.

    Nothing is known of 한빛상사, but its last purchase was put under 소모품비, so the next one is too. If another went
    to 수선비, the commoner is offered. One private purchase at a known supplier is taken as a one-off.
    """
    was_sure = suggestion.confidence is Confidence.SURE
    if was_sure and suggestion.account != Account.PRIVATE and chosen.count(Account.PRIVATE) == 1:
        chosen = [account for account in chosen if account != Account.PRIVATE]
    if not chosen or (set(chosen) == {suggestion.account} and was_sure):
        return suggestion
    ranked = [account for account, _count in Counter(chosen).most_common()]
    if was_sure and len(chosen) == 1:
        ranked.insert(0, suggestion.account)

    if Account.PRIVATE in ranked or suggestion.confidence is Confidence.SHOP_OR_PRIVATE:
        confidence = Confidence.SHOP_OR_PRIVATE
    elif was_sure or len(ranked) > 1:
        confidence = Confidence.LIKELY
    else:
        confidence = Confidence.SURE
    offered = [*ranked, suggestion.account, *suggestion.alternatives]
    if confidence is Confidence.SHOP_OR_PRIVATE:  # its account is the one for the shop
        offered = [account for account in offered if account != Account.PRIVATE]
    account, *others = list(dict.fromkeys(filter(None, offered))) or [""]
    return replace(suggestion, account=account, confidence=confidence, because="", alternatives=tuple(others))
