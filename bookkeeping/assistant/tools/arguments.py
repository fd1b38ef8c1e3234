"""What the model may pass to each tool. The shop and the user are never among it.

Anthropic allows 16 nullable arguments in a whole request, so an empty text or list means "any" where it can.
"""

from datetime import date
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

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
    "card",
    "cash_receipt",
    "tax_invoice",
    "baemin",
    "coupang_eats",
    "yogiyo",
    "ddangyo",
    "smartstore",
    "other_app",
    "other",
]
_PAPERS = (
    "card_slip if paid by card, cash_receipt 지출증빙, personal_cash_receipt 소득공제, tax_invoice 세금계산서, "
    "exempt_invoice 계산서, delivery_note 거래명세서, plain 간이영수증 or none"
)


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
        "all", description="income is 매출; asset is equipment bought. Example: expense"
    )
    accounts: list[AccountName] = Field([], max_length=30, description='Empty for any. Example: ["급료"]')
    words: Line = Field(
        "",
        description="Must all occur in the seller, items or memo, so leave out particles, dates and 영수증. "
        "Empty for any. Example: 주유",
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError("start must not be after end")
        return self


class Search(Selection):
    start: Day | None = Field(None, description="First day, YYYY-MM-DD. Example: 2026-03-01")
    end: Day | None = Field(None, description="Last day, included. Example: 2026-03-31")
    # The names are checked all the same, but listing them a second time would cost 200 tokens or more a request.
    accounts: list[Annotated[AccountName, WithJsonSchema({"type": "string"})]] = Field(
        [], max_length=30, description='Names as in ledger_get_totals; empty for any. Example: ["급료"]'
    )
    min_krw: Won | None = Field(None, description="Least total, included. Example: 5000")
    max_krw: Won | None = Field(None, description="Greatest total, included. Example: 9000")
    order: Literal["newest", "largest"] = Field("newest", description="Example: newest")


class Totals(Selection):
    start: Day = Field(description="First day, YYYY-MM-DD. Example: 2026-03-01")
    end: Day = Field(description="Last day, included. Example: 2026-03-31")
    group_by: Literal["none", "day", "month", "account", "seller", "channel"] = Field(
        "none", description="channel is for sales. Example: none"
    )
    report: Literal["sums", "profit", "income_tax"] = Field(
        "sums", description="profit: 남은 돈 and cost shares. income_tax: a year's 종합소득세. Example: sums"
    )

    @model_validator(mode="after")
    def _fits_the_report(self) -> Self:
        """A report that ignored a filter would answer another question than the one asked."""
        if self.report != "sums" and (self.accounts or self.words or self.group_by not in ("none", "month", "account")):
            raise ValueError(
                f"{self.report} is the whole shop's: give no accounts or words, and group by month or none"
            )
        if self.report == "income_tax" and self.start.year != self.end.year:
            raise ValueError("income_tax is for one calendar year")
        return self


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
        description=f"A purchase's paper: {_PAPERS}. If not said, plain. Example: card_slip",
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
        None, description=f"The new kind of paper: {_PAPERS}. Null keeps it. Example: tax_invoice"
    )
    memo: Paragraph | None = Field(
        None, description="A memo that replaces the old one; null keeps it, and empty clears it. Example: 직원 회식"
    )


class Voiding(Arguments):
    entry_id: EntryId
    reason: Line = Field("", description="Why, in the user's words; empty if not said. Example: 두 번 입력함")


class Held(Arguments):
    hold_id: Line = Field("", description="Copied from the preview. Example: hold_3fa8")


class Referral(Arguments):
    summary: Paragraph = Field(
        description="What is wanted and was tried, in the user's language. Example: 매출 확인 요청"
    )
