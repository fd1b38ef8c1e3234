"""What the model may pass to each tool. The shop and the user are never among it.

Anthropic allows 16 nullable arguments in a whole request, so an empty text or list means "any" where it can.
"""

from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.accounts import Account
from extraction.schema import MAX_KRW, Evidence

# The model reads and writes accounts by the names that owners say.
ACCOUNT_NAMES: dict[str, str] = {
    each.value: "개인지출" if each == Account.PRIVATE else str(each.label) for each in Account
}
ACCOUNT_KEYS = {name: key for key, name in ACCOUNT_NAMES.items()}

if TYPE_CHECKING:
    AccountName = str
else:
    AccountName = Literal[tuple(ACCOUNT_KEYS)]

SalesChannel = Literal[
    "card", "cash_receipt", "tax_invoice", "baemin", "coupang_eats", "yogiyo", "ddangyo", "other_app", "other"
]


def _plausible(day: date) -> date:
    if not 2000 <= day.year < 2100:
        raise ValueError("the year must be from 2000 to 2099")
    return day


Day = Annotated[date, AfterValidator(_plausible)]
Won = Annotated[int, Field(ge=0, le=MAX_KRW)]
Line = Annotated[str, Field(max_length=200), AfterValidator(clean_text)]
Paragraph = Annotated[str, Field(max_length=500), AfterValidator(clean_text)]
EntryId = Annotated[
    int, Field(ge=1, lt=2**53, description="An entry_id from an earlier result, never a guess. Example: 1042")
]


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Selection(Arguments):
    start: Day | None
    end: Day | None
    flow: Literal["expense", "income", "asset", "private", "all"] = Field(
        "all",
        description="expense: 지출, 비용. income: 매출. asset: 비품, 시설, 차량 bought. private: not for the shop. "
        "all: no limit. Example: expense",
    )
    accounts: list[AccountName] = Field(
        [], max_length=30, description='Only these 계정과목; empty for any. Example: ["차량유지비"]'
    )
    words: Line = Field(
        "",
        description="Words that must all occur in the seller's name, items, memo or receipt text; empty for any. "
        "Leave out particles, dates and words such as 영수증. Example: 새벽상회",
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError("start must not be after end")
        return self


class Search(Selection):
    start: Day | None = Field(
        None, description="First day, included, as YYYY-MM-DD; null for no limit. Example: 2026-03-01"
    )
    end: Day | None = Field(
        None, description="Last day, included, as YYYY-MM-DD; for one day, the same as start. Example: 2026-03-31"
    )
    min_krw: Won | None = Field(None, description="Smallest total in whole won, included, or null. Example: 50000")
    max_krw: Won | None = Field(None, description="Largest total in whole won, included, or null. Example: 120000")
    order: Literal["newest", "largest"] = Field("newest", description="Which entries come first. Example: newest")


class Totals(Selection):
    start: Day = Field(description="First day, included, as YYYY-MM-DD. Example: 2026-03-01")
    end: Day = Field(
        description="Last day, included, as YYYY-MM-DD; for a month or year, its last day. Example: 2026-03-31"
    )
    group_by: Literal["none", "day", "month", "account", "seller", "channel"] = Field(
        "none", description="How to break the total down; channel is for sales; none for one figure. Example: month"
    )


class OneEntry(Arguments):
    entry_id: EntryId


class Nothing(Arguments):
    pass


class VatPeriod(Arguments):
    day: Day | None = Field(
        None,
        description="Any day in the tax period, as YYYY-MM-DD; 1기 is January to June. Null for the next return to "
        "file. Example: 2026-01-01",
    )


class Year(Arguments):
    year: int = Field(
        ge=2000, le=2099, description="The calendar year, in four digits; this year unless said. Example: 2026"
    )


class NewEntry(Arguments):
    kind: Literal["purchase", "sale"] = Field(
        description="purchase: money spent. sale: one day's takings in one channel. Example: purchase"
    )
    day: Day = Field(description="The day of the purchase or sale, as YYYY-MM-DD. Example: 2026-03-14")
    total_krw: Won = Field(description="The total with VAT, in whole won; 3만 5천 원 is 35000. Example: 35000")
    seller: Line = Field("", description="Who was paid, as said; empty if not said, and for a sale. Example: 새벽상회")
    account: AccountName | None = Field(
        None, description="A purchase's 계정과목; null if unclear, and for a sale. Example: 소모품비"
    )
    vat_krw: Won | None = Field(
        None, description="A purchase's VAT in whole won, only if the user gave it; else null. Example: 3182"
    )
    evidence: Evidence = Field(
        "plain",
        description="A purchase's paper: card_slip if paid by card, cash_receipt 지출증빙, personal_cash_receipt "
        "소득공제, tax_invoice 세금계산서, exempt_invoice 계산서, delivery_note 거래명세서; plain for 간이영수증, none "
        "or not said. Example: card_slip",
    )
    channel: SalesChannel | None = Field(
        None, description="A sale's channel; other is plain cash. Null for a purchase. Example: baemin"
    )
    memo: Line = Field("", description="What it was for, in the user's words, or empty. Example: 주방 세제")


class Change(Arguments):
    entry_id: EntryId
    account: AccountName | None = Field(None, description="The new 계정과목; null keeps it. Example: 차량유지비")
    day: Day | None = Field(None, description="The new date, as YYYY-MM-DD; null keeps it. Example: 2026-03-14")
    total_krw: Won | None = Field(
        None, description="The new total with VAT, in whole won with no sign; null keeps it. Example: 55000"
    )
    vat_krw: Won | None = Field(
        None, description="The new VAT in whole won, only if the user gave it; null keeps it. Example: 5000"
    )
    seller: Line | None = Field(None, description="The seller's new name; null keeps it. Example: 새벽상회")
    evidence: Evidence | None = Field(
        None, description="The new kind of paper, as in ledger_preview_add; null keeps it. Example: tax_invoice"
    )
    memo: Paragraph | None = Field(
        None, description="A memo that replaces the old one; null keeps it, and empty clears it. Example: 직원 회식"
    )


class Voiding(Arguments):
    entry_id: EntryId
    reason: Line = Field("", description="Why, in the user's words; empty if not said. Example: 두 번 입력함")


class Held(Arguments):
    hold_id: Line = Field(
        "", description="The hold_id that a preview tool returned, copied exactly. Example: hold_3fa85f6457174562"
    )


class Referral(Arguments):
    summary: Paragraph = Field(
        description="One to three sentences for staff, in the user's language: what is wanted and what was tried. "
        "Example: 3월 카드 매출이 홈택스와 달라 확인을 원함."
    )
