from datetime import date, datetime
from typing import Annotated

import ninja
from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import Header, Query, Router
from pydantic import BaseModel, ConfigDict, Field

from bookkeeping.api import answering, entry_keys
from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.answering import Answers
from bookkeeping.api.entry_bodies import EntryChange, NewEntry
from bookkeeping.api.errors import documented, invalid
from bookkeeping.api.fields import Text
from bookkeeping.api.routes.paging import Page, Paging
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.filtering import Filters
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Basis, Category, Channel, Entry, Evidence, Kind
from bookkeeping.ledger.values import Line
from bookkeeping.reconciliation import entries as books
from extraction.schema import MAX_KRW

router = Router(tags=["entries"], auth=Bearer("read_books"))

_BOOKKEEPER = Bearer("edit_books")
_WRITE_ERRORS = (400, 409, 413)


class Share(BaseModel):
    account: Account
    flow: Flow
    total_krw: int
    vat_krw: int


class LedgerEntry(BaseModel):
    """The amounts of a refund or a cancelled sale are negative, so that totals are plain sums."""

    id: int
    revision: int
    created_at: datetime
    basis: Basis
    is_void: bool
    kind: Kind
    purchased_on: date
    purchased_time: str | None = Field(description="HH:MM.")
    total_krw: int
    supply_krw: int | None
    vat_krw: int | None
    tax_free_krw: int | None
    exempt_is_food: bool | None = Field(None, description="So it earns the deemed VAT credit. Null: nobody has said.")
    merchant: str
    business_number: str
    category: Category
    account: Account
    is_account_guessed: bool = Field(False, description="Nobody chose the account, and the ledger was not sure of it.")
    channel: str
    is_month_total: bool = Field(False, description="A sale that stands for its channel's whole month.")
    payment_method: str
    evidence: Evidence
    approval_number: str
    original_approval_number: str
    card_last4: str
    memo: str
    currency: str = Field("", description="Of a purchase abroad; otherwise empty.")
    foreign_total: str = Field("", description='What was charged in `currency`, as decimal text with no sign: "22.00".')
    lines: list[Line]
    refund_of_id: int | None
    covered_by_id: int | None = Field(description="Void because that entry, such as a month's invoice, counts it.")
    parts: list[Share] = Field(description="The total by account; empty for a void entry.")
    receipt_ids: list[int]


class EntryFilters(Paging):
    start: date | None = Field(None, description="The first day, included.")
    end: date | None = Field(None, description="The last day, included.")
    q: str = Field("", max_length=200, description="Words or whole amounts in the entry or on its receipt.")
    flow: list[Flow] = []
    account: list[Account] = []
    kind: list[Kind] = []
    evidence: list[Evidence] = []
    channel: list[Channel] = []
    seller: str = Field("", pattern=r"^([0-9]{3}-?[0-9]{2}-?[0-9]{5})?$", description="A business number.")
    card: str = Field("", pattern=r"^([0-9]{4})?$", description="A card's last four digits.")
    min_krw: int | None = Field(None, ge=0, le=MAX_KRW, description="The smallest total, without its sign.")
    max_krw: int | None = Field(None, ge=0, le=MAX_KRW, description="The largest total, without its sign.")
    void: bool = Field(False, description="Void entries too, unless a flow or an account is asked for.")


class Voiding(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reason: Text = Field("", description="Kept in the entry's history.")


@router.get("/entries", response={200: Page[LedgerEntry], **documented()})
def list_entries(request: ApiRequest, query: Query[EntryFilters]) -> Page[LedgerEntry]:
    """The newest purchase first, with the ledger page's filters. Repeat a filter to allow several values."""
    if query.start and query.end and query.start > query.end:
        raise invalid(("end", "The last day comes before the first."))
    if query.min_krw is not None and query.max_krw is not None and query.min_krw > query.max_krw:
        raise invalid(("max_krw", "The largest amount is below the smallest."))
    asked = query.model_dump(exclude={"limit", "offset", "void"})
    asked["seller"] = query.seller.replace("-", "")
    entries = Filters(**asked).entries(request.auth.shop).filter(is_sample=False).prefetch_related("parts", "postings")
    return query.page(entries if query.void else entries.live(), _describe)


@router.get("/entries/{int:id}", response={200: LedgerEntry, **documented(404)})
def get_entry(request: ApiRequest, id: int) -> LedgerEntry:
    return _describe(_entry(request, id))


@router.post("/entries", auth=_BOOKKEEPER, response={201: LedgerEntry, 200: LedgerEntry, **documented(*_WRITE_ERRORS)})
def create_entry(
    request: ApiRequest,
    body: NewEntry,
    key: Annotated[str, Header(alias="Idempotency-Key", max_length=255, pattern=r"^[^\x00]*$")] = "",
) -> ninja.Status[LedgerEntry]:
    """201 with the entry; 200 with the one that this `Idempotency-Key` posted. 409 for a rule or a question."""
    token = request.auth
    values = body.values()
    with answering.asking(body.accepted), transaction.atomic():
        lock_shop(token.shop.pk)
        if key and (earlier := entry_keys.posted_with(token.member, key, values)):
            return ninja.Status(200, _describe(earlier))
        _require_purchase(request, body.refund_of_id)
        entry = books.record(token.shop, values, user=token.user, answered=body.accepted, covers=body.covers)
        answering.require_covered(entry, body.covers)
        if key:
            entry_keys.remember(token.member, key, values, entry)
    return ninja.Status(201, get_entry(request, entry.pk))


@router.patch("/entries/{int:id}", auth=_BOOKKEEPER, response={200: LedgerEntry, **documented(404, *_WRITE_ERRORS)})
def change_entry(request: ApiRequest, id: int, body: EntryChange) -> LedgerEntry:
    """With a new total, the tax figures that are not changed with it follow. 409 for a rule or a question."""
    with answering.asking(body.accepted), transaction.atomic():
        lock_shop(request.auth.shop.pk)  # so that the keys left out are those of the newest revision
        entry = _entry(request, id)
        _require_purchase(request, body.refund_of_id)
        entry = books.edit(
            entry,
            body.applied_to(entry, _describe(entry).model_dump(mode="json")),
            user=request.auth.user,
            seen_revision=body.revision or entry.revision,
            reason=body.reason,
            answered=body.accepted,
            covers=body.covers,
        )
        answering.require_covered(entry, body.covers)
    return get_entry(request, id)


@router.post("/entries/{int:id}/void", auth=_BOOKKEEPER, response={200: LedgerEntry, **documented(404, *_WRITE_ERRORS)})
def void_entry(request: ApiRequest, id: int, body: Voiding | None = None) -> LedgerEntry:
    """Takes the entry out of the totals. One that is void already stays so."""
    books.void(_entry(request, id), user=request.auth.user, reason=body.reason if body else "")
    return get_entry(request, id)


@router.post(
    "/entries/{int:id}/restore", auth=_BOOKKEEPER, response={200: LedgerEntry, **documented(404, *_WRITE_ERRORS)}
)
def restore_entry(request: ApiRequest, id: int, body: Answers | None = None) -> LedgerEntry:
    """Asks what a new entry would be asked, since the purchase may have come again meanwhile."""
    entry = _entry(request, id)
    answers = body or Answers.model_validate({})
    with answering.asking(answers.accepted), transaction.atomic():
        entry = books.restore(entry, user=request.auth.user, answered=answers.accepted, covers=answers.covers)
        answering.require_covered(entry, answers.covers)
    return get_entry(request, id)


def _entry(request: ApiRequest, entry_id: int) -> Entry:
    return get_object_or_404(request.auth.shop.entries, pk=entry_id, is_sample=False)


def _require_purchase(request: ApiRequest, entry_id: int | None) -> None:
    if entry_id and not request.auth.shop.entries.filter(pk=entry_id, is_sample=False).exists():
        raise invalid(("refund_of_id", "This shop has no such entry."))


def _describe(entry: Entry) -> LedgerEntry:
    derived = {
        "purchased_time": entry.purchased_time and entry.purchased_time.isoformat("minutes"),
        "parts": [vars(part) for part in entry.parts.all()],
        "receipt_ids": sorted(posting.receipt_id for posting in entry.postings.all()),
    }
    return LedgerEntry.model_validate(vars(entry) | derived)
