"""Which names and numbers are one seller, as far as one answer about its account goes."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from bookkeeping.ledger.identity import Seller, name_key
from bookkeeping.ledger.suggesting.reading import read_merchant
from bookkeeping.ledger.values import INVOICES
from extraction.reader.names.likeness import is_agent


@lru_cache(maxsize=20_000)
def is_intermediary(merchant: str, evidence: str = "") -> bool:
    """A payment gateway or an open market, whose name stands for many sellers.

    A gateway's invoice is for its own service, but an open market's may be for anything.
    """
    payee, _head_noun = read_merchant(merchant)
    sells_anything = payee is not None and payee.kind.is_vague
    return sells_anything or (is_agent(merchant) and evidence not in INVOICES)


def seller_keys(sellers: Iterable[Seller]) -> dict[Seller, str]:
    """The same key for the spellings of one seller.

    A seller is known by its business number. A card company's 한빛상사, which has none, goes with Hometax's
    (주)한빛상사 if no other business has that name. A gateway's number is on the rows of many sellers, so there only
    the name counts.
    """
    sellers = set(sellers)
    shared_numbers = {seller.business_number for seller in sellers if is_intermediary(seller.merchant)}
    numbered = {seller for seller in sellers if seller.business_number not in ("", *shared_numbers)}
    numbers_by_name = defaultdict[str, set[str]](set)
    for seller in numbered:
        numbers_by_name[name_key(seller.merchant)].add(seller.business_number)

    def key_of(seller: Seller) -> str:
        if seller in numbered:
            return seller.business_number
        name = name_key(seller.merchant)
        numbers = numbers_by_name[name]
        return next(iter(numbers)) if name and len(numbers) == 1 else name

    return {seller: key_of(seller) for seller in sellers}
