"""What goes into a suggestion, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Clues:
    merchant: str = ""
    items: tuple[str, ...] = ()  # the names of an invoice's or a receipt's items
    business_type: str = ""  # Hometax's 업태
    business_item: str = ""  # Hometax's 업종
    category: str = ""  # the receipt reader's; empty for a list's row
    is_exempt: bool = False  # on a 계산서, or wholly exempt from VAT
    amount_krw: int = 0
    trade: str = ""  # the buying shop's
    has_employees: bool | None = None


class Confidence(StrEnum):
    SURE = "sure"  # booked without a question
    LIKELY = "likely"  # the account is offered, and the owner is asked
    SHOP_OR_PRIVATE = "shop_or_private"  # the account is what it would be if it was for the shop
    MAYBE_ASSET = "maybe_asset"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Suggestion:
    account: str = ""
    confidence: Confidence = Confidence.UNKNOWN
    because: str = ""  # the word that decided; empty if no word did
    alternatives: tuple[str, ...] = ()  # best first
