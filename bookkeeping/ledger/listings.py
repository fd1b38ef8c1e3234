"""What is known of a purchase beyond an entry's values, and the clues to its account that both give."""

from typing import NamedTuple

from bookkeeping.ledger.models import Category, Evidence
from bookkeeping.ledger.suggesting import Clues
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.history import Business


class Listing(NamedTuple):
    """What the lists that have a purchase say about it."""

    items: tuple[str, ...] = ()
    business_type: str = ""  # 업태
    business_item: str = ""  # 업종
    is_all_there_is: bool = False  # no photo and no person gave a category, so it was only inferred from the name


UNLISTED = Listing()
BARE_ROW = Listing(is_all_there_is=True)  # such as a bank's, which gives nothing but a name


def clues_of(values: EntryValues, listing: Listing, business: Business) -> Clues:
    """A memo stands in for the items where nothing else names them."""
    items = (*listing.items, *(line.name for line in values.lines if line.kind == "item" and line.name))
    has_category = not listing.is_all_there_is and values.category != Category.OTHER.value
    is_wholly_exempt = bool(values.total_krw) and values.tax_free_krw == values.total_krw
    return Clues(
        merchant=values.merchant,
        items=items or ((values.memo,) if values.memo else ()),
        business_type=listing.business_type,
        business_item=listing.business_item,
        category=values.category if has_category else "",
        is_exempt=values.evidence == Evidence.EXEMPT_INVOICE.value or is_wholly_exempt,
        amount_krw=values.total_krw,
        trade=business.trade,
        has_employees=business.has_employees,
    )
