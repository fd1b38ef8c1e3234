"""Who charges each channel's fees, and under which names they invoice them."""

from dataclasses import dataclass
from functools import lru_cache

from bookkeeping.ledger.identity import name_key
from bookkeeping.ledger.models import Channel


@dataclass(frozen=True)
class Platform:
    channel: Channel
    names: tuple[str, ...]  # any part of an invoice's supplier
    business_numbers: tuple[str, ...]
    sells_goods: bool = False  # so that an invoice is not for fees merely because it is theirs


PLATFORMS = (
    Platform(Channel.BAEMIN, ("우아한형제들", "우아한청년들", "배달의민족", "배민"), ("1208765763",)),
    Platform(Channel.COUPANG_EATS, ("쿠팡",), ("1208800767",), sells_goods=True),
    Platform(Channel.YOGIYO, ("위대한상상", "요기요"), ("2118868802",)),
    Platform(Channel.DDANGYO, ("신한은행", "땡겨요"), ("2028102637",)),
    Platform(Channel.SMARTSTORE, ("네이버파이낸셜", "스마트스토어"), ("5248601528",)),
)
# In an invoice's items, what a settlement calls its fees.
FEE_WORDS = ("수수료", "이용료", "사용료", "중개", "배달비", "배달료", "배달대행", "정산")
CARD_COMPANIES = "카드사"
_SHORT_NAME = 3


@lru_cache(maxsize=20_000)
def named(merchant: str, business_number: str) -> Platform | None:
    """A short name must begin the seller's, since it may be inside any other."""
    seller = name_key(merchant)
    for platform in PLATFORMS:
        has_name = any(
            seller.startswith(name) or (len(name) > _SHORT_NAME and name in seller) for name in platform.names
        )
        if has_name or business_number in platform.business_numbers:
            return platform
    return None


def seller_of_fees(channel: str) -> str:
    return CARD_COMPANIES if channel == Channel.CARD else str(Channel(channel).label)
