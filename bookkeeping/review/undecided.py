"""The purchases whose account nobody has settled: rows that booking left, and entries with a guess."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from bookkeeping.ledger import periods
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.defaults import Defaults, is_about_an_asset, is_sure
from bookkeeping.ledger.identity import Seller
from bookkeeping.ledger.listings import BARE_ROW, Listing
from bookkeeping.ledger.models import Entry, EntryQuerySet
from bookkeeping.ledger.sellers import is_intermediary, seller_keys
from bookkeeping.ledger.suggesting import Confidence, Suggestion
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import deriving, rows, trust
from bookkeeping.reconciliation.bank import own_entries
from bookkeeping.reconciliation.purchases import entry_token, row_token
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Source, StatementRow
from bookkeeping.statements.selectors import rows_without_account


class Brief(NamedTuple):
    """As little of a purchase as it takes to group and rank the sellers."""

    token: str
    pk: int
    is_booked: bool
    seller: Seller
    total_krw: int


@dataclass(frozen=True)
class Undecided:
    values: EntryValues
    suggestion: Suggestion
    items: tuple[str, ...]  # as its lists name them
    seller: Seller | None  # whom a rule would be for; None if its name stands for many, or it has none
    row: StatementRow | None = None
    entry: Entry | None = None

    @property
    def token(self) -> str:
        return entry_token(self.entry.pk) if self.entry else row_token(self.row.pk if self.row else 0)

    @property
    def day(self) -> date:
        return self.values.purchased_on

    @property
    def total_krw(self) -> int:
        return self.values.sign * self.values.total_krw

    @property
    def description(self) -> str:
        return next(iter([*self.items, *(line.name for line in self.values.lines if line.name)]), self.values.memo)

    @property
    def may_be_asset(self) -> bool:
        return is_about_an_asset(self.suggestion)

    @property
    def may_be_private(self) -> bool:
        return self.suggestion.confidence is Confidence.SHOP_OR_PRIVATE or self.suggestion.account == Account.PRIVATE

    def surely_goes_to(self, account: str) -> bool:
        return is_sure(self.suggestion) and self.suggestion.account == account


def guessed_entries(shop: Shop) -> EntryQuerySet:
    """Those that an answer can still change."""
    return periods.still_open(shop, shop.entries.live().filter(is_account_guessed=True))


def by_seller(shop: Shop) -> dict[str, list[Brief]]:
    """Sellers with waiting rows come first, since those are in no total, and then the largest sums."""
    briefs = list(_briefs(shop))
    keys = seller_keys(brief.seller for brief in briefs)
    groups = defaultdict[str, list[Brief]](list)
    for brief in briefs:
        groups[keys[brief.seller]].append(brief)

    def rank(key: str) -> tuple[bool, int, str]:
        return all(brief.is_booked for brief in groups[key]), -sum(brief.total_krw for brief in groups[key]), key

    return {key: groups[key] for key in sorted(groups, key=rank)}


def _briefs(shop: Shop) -> Iterator[Brief]:
    for pk, total_krw, *seller in rows_without_account(shop).values_list("pk", "amount_krw", *Seller._fields):
        yield Brief(row_token(pk), pk, False, Seller(*seller), total_krw)
    for pk, total_krw, *seller in guessed_entries(shop).values_list("pk", "total_krw", *Seller._fields):
        yield Brief(entry_token(pk), pk, True, Seller(*seller), total_krw)


def in_full(shop: Shop, briefs: Collection[Brief]) -> list[Undecided]:
    """Each with what the ledger suggests for it now. The latest come first."""
    defaults = Defaults(shop)
    found = [
        *_of_rows(shop, [brief.pk for brief in briefs if not brief.is_booked], defaults),
        *_of_entries(shop, [brief.pk for brief in briefs if brief.is_booked], defaults),
    ]
    return sorted(found, key=lambda each: (each.day, each.token), reverse=True)


def _of_rows(shop: Shop, row_ids: list[int], defaults: Defaults) -> Iterator[Undecided]:
    leads = list(rows_without_account(shop).in_bulk(row_ids).values())
    for row in leads:
        if row.source == Source.BANK:
            yield _assessed(own_entries.values_of(row), BARE_ROW, [row], defaults, row=row)
    for purchase in rows.with_duplicates(shop, [row for row in leads if row.source != Source.BANK]):
        listed = purchase.rows
        yield _assessed(trust.of_rows(listed), trust.listing_of(listed), listed, defaults, row=listed[0])


def _of_entries(shop: Shop, entry_ids: list[int], defaults: Defaults) -> Iterator[Undecided]:
    evidence = deriving.evidence_of(shop, entry_ids)
    for entry in guessed_entries(shop).in_bulk(entry_ids).values():
        pieces = evidence[entry.pk]
        listing = BARE_ROW if entry.is_from_bank else trust.listing_among(pieces, entry.typed)
        listed = [piece.row for piece in pieces if piece.row]
        yield _assessed(entry.values.unbooked(), listing, listed, defaults, entry=entry)


def _assessed(
    values: EntryValues,
    listing: Listing,
    listed: list[StatementRow],
    defaults: Defaults,
    *,
    row: StatementRow | None = None,
    entry: Entry | None = None,
) -> Undecided:
    return Undecided(values, defaults.suggestion(values, listing), listing.items, _seller(values, listed), row, entry)


def _seller(values: EntryValues, listed: list[StatementRow]) -> Seller | None:
    """One list may name the shop and another its gateway. The business number is then the gateway's."""
    if is_intermediary(values.merchant, values.evidence):
        return None
    numbers_of_gateways = {row.business_number for row in listed if is_intermediary(row.merchant, row.evidence)}
    seller = Seller(values.merchant, "" if values.business_number in numbers_of_gateways else values.business_number)
    return seller if any(seller) else None
