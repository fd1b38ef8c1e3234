"""What an entry says, apart from what the server adds: its id, time, shop and user."""

from datetime import date, time
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from bookkeeping.ledger.accounts import Account
from extraction.currencies import AMOUNT_PATTERN, CODE_PATTERN, written
from extraction.schema import AdjustmentKind, Category, Evidence, Kind, PaymentMethod

TAX_FIGURES = ("supply_krw", "vat_krw", "tax_free_krw")
SIGNED_FIELDS = ("total_krw", *TAX_FIGURES)
FOREIGN_FIELDS = ("currency", "foreign_total")
INVOICES = ("tax_invoice", "exempt_invoice")
SALE_KINDS = ("sale", "sale_refund")
NEGATIVE_KINDS = ("refund", "sale_refund")


class Line(BaseModel):
    """An item, or an adjustment such as a discount."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["item"] | AdjustmentKind = "item"
    name: str = ""
    quantity: float | None = None
    unit_price_krw: int | None = None
    amount_krw: int
    tax_free: bool = False
    account: str = ""  # empty: the entry's

    @property
    def account_label(self) -> str:
        return str(Account(self.account).label) if self.account else ""


class EntryValues(BaseModel):
    """A refund's amounts are positive here, as on its slip. Revisions store this, so a new field needs a default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind | Literal["asset", "sale", "sale_refund"] = "purchase"
    total_krw: int = Field(ge=0, strict=True)
    purchased_on: date
    purchased_time: time | None = None
    merchant: str = ""
    business_number: str = ""
    category: Category = "other"
    supply_krw: int | None = Field(default=None, ge=0)
    vat_krw: int | None = Field(default=None, ge=0)
    tax_free_krw: int | None = Field(default=None, ge=0)
    payment_method: PaymentMethod | Literal[""] = ""
    evidence: Evidence | Literal["transfer"] = "plain"
    approval_number: str = ""
    original_approval_number: str = ""
    card_last4: str = ""
    memo: str = ""
    lines: list[Line] = Field(default_factory=list)
    account: str = ""  # empty: the ledger chooses
    channel: str = ""
    refund_of_id: int | None = None
    vehicle_id: int | None = None
    exempt_is_food: bool | None = None
    vat_override: Literal["", "deductible", "not_deductible"] = ""
    hometax_vat: Literal["", "deductible", "optional", "barred"] = ""
    seller_type: Literal["", "corporation", "general", "simplified", "exempt"] = ""
    is_month_total: bool = False  # a sale that stands for its channel's whole month
    # What the seller charged in another currency, as decimal text with no sign. The books are in won.
    currency: str = Field(default="", pattern=f"{CODE_PATTERN}|^$")
    foreign_total: str = Field(default="", pattern=f"{AMOUNT_PATTERN}|^$")

    @field_validator("foreign_total")
    @classmethod
    def _in_one_spelling(cls, amount: str, info: ValidationInfo) -> str:
        return amount and written(Decimal(amount), info.data.get("currency"))

    def but(self, **changes: Any) -> "EntryValues":
        """A copy with some fields replaced, and validated."""
        return EntryValues(**vars(self) | changes)

    def unbooked(self) -> "EntryValues":
        """Without its account, and so no asset either."""
        return self.model_copy(update={"account": "", "kind": "purchase" if self.kind == "asset" else self.kind})

    def changed_since(self, before: "EntryValues") -> dict[str, Any]:
        """The fields that differ, as JSON values."""
        names = {name for name, value in self if value != getattr(before, name)}
        return self.model_dump(mode="json", include=names)

    @property
    def is_sale(self) -> bool:
        return self.kind in SALE_KINDS

    @property
    def is_refund(self) -> bool:
        return self.kind == "refund"

    @property
    def is_bought_abroad(self) -> bool:
        """So it bears no Korean VAT. A Korean seller who prices in dollars issues a tax invoice as well."""
        return bool(self.currency) and self.evidence not in INVOICES

    @property
    def is_split(self) -> bool:
        return any(line.account not in ("", self.account) for line in self.lines)

    @property
    def sign(self) -> int:
        return -1 if self.kind in NEGATIVE_KINDS else 1

    @property
    def itemised_krw(self) -> int | None:
        """Items plus adjustments, or None without items."""
        has_items = any(line.kind == "item" for line in self.lines)
        return sum(line.amount_krw for line in self.lines) if has_items else None
