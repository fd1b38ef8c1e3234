"""Who charges each channel's fees, and under which names they invoice them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bookkeeping.ledger.identity import name_key
from bookkeeping.ledger.models import Channel


@dataclass(frozen=True)
class Platform:
    channel: Channel
    names: str  # a pattern for the seller's name, without its legal form and spaces
    business_numbers: tuple[str, ...]
    sells_goods: bool = False  # so that an invoice is not for fees merely because it is theirs


PLATFORMS = (
    Platform(Channel.BAEMIN, "우아한형제들|우아한청년들|배달의민족|^배민(수수료)?$", ("1208765763",)),
    Platform(Channel.COUPANG_EATS, "^쿠팡", ("1208800767",), sells_goods=True),
    Platform(Channel.YOGIYO, "위대한상상|^요기요(수수료)?$", ("2118868802",)),
    Platform(Channel.DDANGYO, "신한은행|^땡겨요(수수료)?$", ("2028102637",)),
    Platform(Channel.SMARTSTORE, "네이버파이낸셜|스마트스토어", ("5248601528",)),
    Platform(Channel.CARD, "^카드(사|사?수수료)$", ()),  # they issue no invoices, but a person may type their fees
)
# In an invoice's items, what a settlement calls its fees.
FEE_WORDS = ("수수료", "이용료", "사용료", "중개", "배달비", "배달료", "배달대행", "정산")
CARD_COMPANIES = "카드사"


@lru_cache(maxsize=20_000)
def named(merchant: str, business_number: str) -> Platform | None:
    for platform in PLATFORMS:
        if re.search(platform.names, name_key(merchant)) or business_number in platform.business_numbers:
            return platform
    return None


def seller_of_fees(channel: str) -> str:
    return CARD_COMPANIES if channel == Channel.CARD else str(Channel(channel).label)
