"""What waits for a bookkeeper, client by client.

Nothing is stored. A client's items have a fixed order, and a page's address names its item and how many came before
it. The next item is the first that waits after that one. So with two passed and ten still to come the position is
3/13, and it becomes 3/12 when a colleague answers one of the ten.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from bookkeeping.bank import selectors as bank
from bookkeeping.ledger.models import ClosedPeriod
from bookkeeping.receipts.models import Receipt
from bookkeeping.review import undecided
from bookkeeping.review.undecided import Brief
from bookkeeping.shops.models import Shop, User, roles_with
from bookkeeping.statements import selectors as statements
from bookkeeping.statements.models import State, StatementRow


class Kind(IntEnum):
    """In the order of work: an answer may settle or raise questions of the later kinds."""

    RECEIPT = 1
    ROW = 2
    WITHDRAWALS = 3
    DEPOSITS = 4
    SELLER = 5


class Item(NamedTuple):
    kind: Kind
    pk: int  # the receipt's, or that of the question's first row


@dataclass(frozen=True)
class Place:
    shop: Shop
    item: Item
    passed: int  # the client's items that were answered, discarded or skipped before this one

    @property
    def position(self) -> int:
        return self.passed + 1


def items_of(shop: Shop) -> list[Item]:
    ids_by_kind = {
        Kind.RECEIPT: list(Receipt.objects.filter(shop=shop).waiting().values_list("pk", flat=True)),
        Kind.ROW: list(statements.questions(shop).values_list("pk", flat=True)),
        Kind.WITHDRAWALS: _first_rows_of_counterparties(shop, is_deposit=False),
        Kind.DEPOSITS: _first_rows_of_counterparties(shop, is_deposit=True),
        Kind.SELLER: list(waiting_sellers(shop)),
    }
    return sorted(Item(kind, pk) for kind, ids in ids_by_kind.items() for pk in ids)


def _first_rows_of_counterparties(shop: Shop, *, is_deposit: bool) -> list[int]:
    rows = bank.unexplained_rows(shop).filter(bank.direction(is_deposit))
    return list(rows.values("counterparty").annotate(first=Min("pk")).values_list("first", flat=True))


def waiting_sellers(shop: Shop) -> dict[int, list[Brief]]:
    """By their first waiting row. A seller with only guessed entries is in the totals, and does not wait."""
    sellers = {}
    for briefs in undecided.by_seller(shop).values():
        if row_ids := [brief.pk for brief in briefs if not brief.is_booked]:
            sellers[min(row_ids)] = briefs
    return sellers


def clients_with_work(user: User, *, after: Shop | None = None) -> QuerySet[Shop]:
    """The shops whose books the user may edit and in which something waits, by name. It is one query."""
    is_closed = ClosedPeriod.objects.filter(
        shop=OuterRef("shop"), reopened_at=None, starts_on__lte=OuterRef("day"), ends_on__gte=OuterRef("day")
    )
    rows = StatementRow.objects.filter(shop=OuterRef("pk"))
    has_receipt = Exists(Receipt.objects.filter(shop=OuterRef("pk")).waiting())
    has_question = Exists(rows.filter(state=State.ASKED))
    has_seller = Exists(rows.filter(~Exists(is_closed), state=State.OPEN, needs_account=True))
    shops = Shop.objects.filter(memberships__user=user, memberships__role__in=roles_with("edit_books"))
    if after:
        shops = shops.filter(Q(name__gt=after.name) | Q(name=after.name, pk__gt=after.pk))
    return shops.filter(has_receipt | has_question | has_seller).order_by("name", "pk")


def first_place(user: User, *, after: Shop | None = None) -> Place | None:
    for shop in clients_with_work(user, after=after):
        if items := items_of(shop):
            return Place(shop, items[0], passed=0)
    return None


def place_after(place: Place, user: User, *, may_stay: bool = False) -> Place | None:
    """With ``may_stay`` it is the same place if its item still waits, as when one answer raises another question."""
    items = items_of(place.shop)
    if may_stay and place.item in items:
        return place
    if later := [item for item in items if item > place.item]:
        return Place(place.shop, later[0], place.passed + 1)
    return first_place(user, after=place.shop)
