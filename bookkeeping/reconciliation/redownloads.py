"""A list is downloaded again, and a row that it had has changed.

Two rows of one list are two purchases, except where they have one approval number and never come in one file. A
charge abroad is listed at 31,240 while it is pending and at 31,620 once it is posted: the two are one purchase, of
31,620. A list that shows the cancelled part beside its purchase says 20,000 in one download and 50,000 in the next:
the two are one refund, of 50,000. Which of them counts is in ``trust``.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _

from bookkeeping.common.batches import batches
from bookkeeping.ledger import periods
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.identity import approval_spellings, may_be_same_seller
from bookkeeping.reconciliation import trust
from bookkeeping.reconciliation.comparison import CHARGED_WITHIN, REFUNDED_WITHIN
from bookkeeping.reconciliation.neighbourhood import spending_rows
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import WAITING, Source, State, StatementRow

_Holding = StatementRow.statements.through


def join_earlier_versions(shop: Shop, new_rows: list[StatementRow]) -> list[StatementRow]:
    """Returns the rows whose standing it changed, unsaved. The caller holds the shop's lock."""
    numbered = [row for row in new_rows if row.source == Source.CARD and row.facts.approval]
    earlier = _earlier_under_their_numbers(shop, numbered)
    numbered = [row for row in numbered if _authorisation(row) in earlier]
    files = _files_of([*numbered, *(row for rows in earlier.values() for row in rows)])
    changed = []
    for row in numbered:
        relatives = [each for each in earlier[_authorisation(row)] if _may_be_related(row, each)]
        if other := next((each for each in relatives if _is_version_of(row, each, relatives, files)), None):
            changed += _join(shop, row, other)
        elif other := next((each for each in relatives if _stood_for_its_purchase(each, row)), None):
            changed += _mend(shop, row, other, is_still_listed=bool(files[row.pk] & files[other.pk]))
    return changed


def _authorisation(row: StatementRow) -> tuple[str, str]:
    return row.layout, row.facts.approval


def _earlier_under_their_numbers(shop: Shop, rows: list[StatementRow]) -> dict[tuple[str, str], list[StatementRow]]:
    found = defaultdict[tuple[str, str], list[StatementRow]](list)
    if not rows:
        return found
    days = [row.day for row in rows]
    earlier = spending_rows(shop).filter(pk__lt=min(row.pk for row in rows), layout__in={row.layout for row in rows})
    near = earlier.filter(day__range=(min(days) - REFUNDED_WITHIN, max(days) + REFUNDED_WITHIN))
    if not near.exists():
        return found
    for numbers in batches({spelling for row in rows for spelling in approval_spellings(row.approval_number)}):
        for row in earlier.filter(approval_number__in=numbers):
            found[_authorisation(row)].append(row)
    return found


def _files_of(rows: Iterable[StatementRow]) -> dict[int, set[int]]:
    files = defaultdict[int, set[int]](set)
    for row_ids in batches(row.pk for row in rows):
        holdings = _Holding.objects.filter(statementrow__in=row_ids)
        for row_id, file_id in holdings.values_list("statementrow", "statement"):
            files[row_id].add(file_id)
    return files


def _may_be_related(row: StatementRow, other: StatementRow) -> bool:
    """Approval numbers come round again, and each card has its own."""
    is_other_card = len({row.card_last4, other.card_last4} - {""}) > 1
    return not is_other_card and abs(row.day - other.day) <= REFUNDED_WITHIN and may_be_same_seller(row, other)


def _is_version_of(
    row: StatementRow, other: StatementRow, relatives: list[StatementRow], files: dict[int, set[int]]
) -> bool:
    if (row.amount_krw < 0) != (other.amount_krw < 0) or files[row.pk] & files[other.pk]:
        return False
    if row.amount_krw > 0:
        return abs(row.day - other.day) <= CHARGED_WITHIN
    # A file that reaches from the purchase to the larger refund would have the smaller too, if that were another.
    larger, smaller = sorted((row, other), key=lambda each: each.amount_krw)
    has_the_purchase = any(each.amount_krw > 0 and files[each.pk] & files[larger.pk] for each in relatives)
    return has_the_purchase and larger.amount_krw < smaller.amount_krw and smaller.day <= larger.day


def _join(shop: Shop, row: StatementRow, earlier: StatementRow) -> list[StatementRow]:
    if earlier.state == State.LINKED:
        lead_id = (earlier.twin_id or earlier.pk) if earlier.is_payment else None
        row.settle(State.LINKED, entry_id=earlier.entry_id, twin_id=lead_id, is_payment=earlier.is_payment)
        return [row]
    if earlier.state in WAITING and trust.recency(row) > trust.recency(earlier):  # the page shows the lead's amount
        duplicates = [earlier, *spending_rows(shop).filter(twin=earlier, state=State.TWIN)]
        row.refused = earlier.refused
        for duplicate in duplicates:
            duplicate.settle(State.TWIN, twin_id=row.pk)
        return [row, *duplicates]
    row.settle(State.TWIN, twin_id=earlier.twin_id if earlier.is_duplicate else earlier.pk)
    return [row]


def _stood_for_its_purchase(cancellation: StatementRow, purchase: StatementRow) -> bool:
    """Release 0.1 read a purchase that was marked as cancelled, even in part, as only a cancellation of all of it."""
    is_opposite = cancellation.day == purchase.day and cancellation.amount_krw == -purchase.amount_krw
    return cancellation.is_only_marked and is_opposite


def _mend(shop: Shop, purchase: StatementRow, cancellation: StatementRow, is_still_listed: bool) -> list[StatementRow]:
    if is_still_listed:
        if cancellation.state != State.ASIDE:
            return []  # the two will add up to nothing
        purchase.settle(State.ASIDE)
        return [purchase]
    if cancellation.state in WAITING:
        cancellation.settle(State.ASIDE)
        return [cancellation]
    if cancellation.entry_id and not periods.closed_on(shop, cancellation.day):
        ledger.void_entries(shop, [cancellation.entry_id], user=None, reason=_("Only a part was cancelled"))
    return []
