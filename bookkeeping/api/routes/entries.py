from datetime import date, datetime

from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import BaseModel, Field

from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.errors import documented, invalid
from bookkeeping.api.routes.paging import Page, Paging
from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.filtering import Filters
from bookkeeping.ledger.models import Basis, Category, Channel, Entry, Evidence, Kind
from bookkeeping.ledger.values import Line
from extraction.schema import MAX_KRW

router = Router(tags=["entries"], auth=Bearer("read_books"))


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
    merchant: str
    business_number: str
    category: Category
    account: Account
    channel: str
    payment_method: str
    evidence: Evidence
    approval_number: str
    original_approval_number: str
    card_last4: str
    memo: str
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
    return _describe(get_object_or_404(request.auth.shop.entries, pk=id, is_sample=False))


def _describe(entry: Entry) -> LedgerEntry:
    derived = {
        "purchased_time": entry.purchased_time and entry.purchased_time.isoformat("minutes"),
        "parts": [vars(part) for part in entry.parts.all()],
        "receipt_ids": sorted(posting.receipt_id for posting in entry.postings.all()),
    }
    return LedgerEntry.model_validate(vars(entry) | derived)
