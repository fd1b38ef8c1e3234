"""One invoice in place of the deliveries and payments that the owner says it covers."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from bookkeeping.common import typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry, EntryQuerySet, Evidence
from bookkeeping.ledger.values import INVOICES
from bookkeeping.reconciliation import covering, doubts, invoice_accounts, links, rematching, rows
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.reconciliation.neighbourhood import relatives_of, spending_rows
from bookkeeping.reconciliation.purchases import Purchase, entry_token, row_token
from bookkeeping.sales import fees
from bookkeeping.shops.models import Shop, User
from bookkeeping.statements.models import WAITING, Question, StatementRow
from extraction.validation import TOLERANCE_KRW

_MOST_FOUND = 30


@dataclass(frozen=True)
class Item:
    """An entry or a row that an invoice covers, or may."""

    token: str
    facts: MatchKey
    entry: Entry | None = None
    row: StatementRow | None = None

    @property
    def is_payment(self) -> bool:
        return covering.is_payment(self.facts)

    @property
    def label(self) -> str:
        return str(Evidence(self.facts.evidence).label)


@dataclass(frozen=True)
class Balance:
    """Deliveries and the payments for them each add up to the invoice, so they are never summed together."""

    is_payment: bool
    count: int
    total_krw: int
    difference_krw: int


@dataclass(frozen=True)
class Choice:
    """How a person came to choose some items."""

    shown: Collection[str] | None = None  # the tokens that they chose among; one that has come since is unseen
    answered: Collection[str] = ()  # the keys of the doubts that they accept


_UNSEEN = Choice()


def candidates(shop: Shop, invoice: MatchKey) -> list[Item]:
    """By date. What the owner has said is not covered is among them, so that they can change their mind."""
    found = relatives_of(shop, [invoice]).coverable_by(Purchase([invoice]))
    entries = shop.entries.in_bulk([each.entry_id for each in found if each.is_entry])
    items = [_of_entry(entries[each.entry_id]) if each.is_entry else _of_row(each.rows[0]) for each in found]
    return [*items, *map(_of_entry, fees.in_doubt(shop, invoice.purchased_on, invoice.total_krw))]


def suggested(invoice: MatchKey, items: list[Item], other_invoices: Sequence[MatchKey] = ()) -> set[str]:
    return {items[index].token for index in covering.suggested(invoice, [item.facts for item in items], other_invoices)}


def suggestion_for(shop: Shop, row: StatementRow) -> set[str]:
    """Looks as far as the neighbouring months' invoices and their payments, which may have the better claim."""
    key = row.facts
    around = [key._replace(purchased_on=day) for day in covering.days_covered(key.purchased_on)]
    relatives = relatives_of(shop, [key, *around])
    invoice = next((each for each in relatives.purchases if row.pk in each.row_ids), Purchase([key]))
    other_invoices = relatives.unpaid_invoices_like(invoice)
    others = relatives.coverable_by(invoice)
    for other in other_invoices:
        others += [each for each in relatives.coverable_by(Purchase([other])) if each not in others]
    chosen = covering.suggested(key, [each.key for each in others], other_invoices)
    return {others[index].token for index in chosen}


def search(shop: Shop, text: str) -> list[Item]:
    """Any live purchase or waiting row, by a part of its seller's name, its amount or its date. The newest first."""
    entry_filter = row_filter = Q(merchant__icontains=text)
    with suppress(ValueError):
        amount_krw = min(abs(typed.parse_won(text)), 2**62)
        entry_filter |= Q(total_krw__in=(amount_krw, -amount_krw))
        row_filter |= Q(amount_krw__in=(amount_krw, -amount_krw))
    with suppress(ValueError):
        day = typed.parse_date(text)
        entry_filter |= Q(purchased_on=day)
        row_filter |= Q(day=day)
    entries = _coverable_entries(shop).filter(entry_filter).order_by("-purchased_on")
    waiting = spending_rows(shop).filter(row_filter, state__in=WAITING).exclude(evidence__in=INVOICES).order_by("-day")
    return [*map(_of_entry, entries[:_MOST_FOUND]), *map(_of_row, waiting[:_MOST_FOUND])]


def items_of(shop: Shop, tokens: Collection[str]) -> list[Item]:
    """Those that can still be covered. A row that has been booked since is its entry."""
    entry_ids = typed.ids(token[1:] for token in tokens if token.startswith("e"))
    found = (
        spending_rows(shop)
        .exclude(evidence__in=INVOICES)
        .in_bulk(typed.ids(token[1:] for token in tokens if token.startswith("r")))
    )
    entry_ids += [row.entry_id for row in found.values() if row.entry_id and not row.is_payment]
    entries = _coverable_entries(shop).in_bulk(entry_ids).values()
    return [*map(_of_entry, entries), *(_of_row(row) for row in found.values() if row.state in WAITING)]


def covered(invoice: Entry) -> list[Item]:
    items = [*map(_of_entry, invoice.covers.all()), *map(_of_row, links.payments_of(invoice))]
    return sorted(items, key=lambda item: item.facts.purchased_on)


def balances(invoice_krw: int, items: list[Item]) -> list[Balance]:
    found = []
    for is_payment in (False, True):
        if amounts := [item.facts.total_krw for item in items if item.is_payment == is_payment]:
            found.append(Balance(is_payment, len(amounts), sum(amounts), invoice_krw - sum(amounts)))
    return found


@transaction.atomic
def book_invoice(shop: Shop, row_id: int, tokens: Collection[str], *, user: User, choice: Choice = _UNSEEN) -> Entry:
    """Books the invoice at its own amount, in place of the chosen items."""
    purchase = next(iter(rows.matched_afresh(shop, [row_id])), None)
    if purchase is None or not purchase.is_invoice or purchase.rows[0].question not in ("", Question.INVOICE):
        raise RefusedError(_("This question has changed or was answered meanwhile."))
    booked = rows.post(shop, [purchase], user)
    if not booked:
        raise RefusedError(_("This row cannot be booked. Enter the invoice by hand."))
    cover(booked[0], tokens, user=user, choice=choice)
    return shop.entries.get(pk=booked[0].pk)


@transaction.atomic
def cover(invoice: Entry, tokens: Collection[str], *, user: User, choice: Choice = _UNSEEN) -> None:
    """Makes the chosen items exactly the entries that it covers, and adds the chosen rows to its payments."""
    shop = lock_shop(invoice.shop_id)
    invoice = shop.entries.get(pk=invoice.pk)
    if invoice.is_void or invoice.is_sale or invoice.evidence not in INVOICES:
        raise RefusedError(_("Only a live invoice can cover other purchases."))
    key = MatchKey.of(invoice.values)
    offered = candidates(shop, key)
    earlier = covered(invoice)
    chosen = items_of(shop, tokens)
    has_vanished = len(chosen) < len(set(tokens) - {item.token for item in earlier})
    has_appeared = choice.shown is not None and any(item.token not in choice.shown for item in offered)
    if has_vanished or has_appeared:
        raise RefusedError(_("The ledger has changed meanwhile. Check what this invoice covers once more."))
    kept = [item for item in earlier if item.row or item.token in tokens]
    _ask_about_excess(invoice, [*kept, *chosen] if chosen else [], choice.answered)

    dropped_ids = [item.entry.pk for item in earlier if item.entry and item not in kept]
    changed = ledger.uncover_entries(shop, dropped_ids, user=user)
    entries = [item.entry for item in chosen if item.entry]
    changed += ledger.cover_entries(entries, by=invoice, user=user, reason=_("Counted in the invoice"))
    invoice_accounts.inherit(invoice, user)
    links.pay(shop, rows.with_duplicates(shop, [item.row for item in chosen if item.row]), invoice.pk)
    # The others may be for the next invoice, but the owner has said that they are not for this one.
    declined = [item.row for item in offered if item.row and item.token not in tokens]
    for row in declined:
        row.refused = [*row.refused, entry_token(invoice.pk)]
    rematching.write(declined)
    shop.entries.filter(may_be_covered_by=invoice).update(may_be_covered_by=None)
    rematching.after_entries(shop, [invoice, *changed])


def _ask_about_excess(invoice: Entry, items: list[Item], answered: Collection[str]) -> None:
    covered_krw = covering.largest_side_krw(item.facts for item in items)
    if covered_krw > abs(invoice.total_krw) + TOLERANCE_KRW:
        doubt = doubts.COVERS_MORE.about(total_krw=abs(invoice.total_krw), covered_krw=covered_krw)
        doubts.require_answers([doubt], answered)


def _coverable_entries(shop: Shop) -> EntryQuerySet:
    return shop.entries.live().spending().filter(is_sample=False, is_from_bank=False).exclude(evidence__in=INVOICES)


def _of_entry(entry: Entry) -> Item:
    return Item(entry_token(entry.pk), MatchKey.of(entry.values), entry=entry)


def _of_row(row: StatementRow) -> Item:
    return Item(row_token(row.pk), row.facts, row=row)
