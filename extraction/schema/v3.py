"""Version "3": everything on the paper that the books need."""

from typing import Annotated, Literal

from pydantic import Field

from extraction.schema.base import Closed, Core, SignedWon, Won

Kind = Literal["purchase", "refund"]
PaymentMethod = Literal["card", "cash", "other"]
Evidence = Literal[
    "card_slip", "cash_receipt", "personal_cash_receipt", "tax_invoice", "exempt_invoice", "delivery_note", "plain"
]
AdjustmentKind = Literal["discount", "fee", "deposit", "rounding", "tax"]
Quantity = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]


class Item(Closed):
    name: str
    quantity: Quantity | None = Field(description="May have decimals (litres, kilograms).")
    unit_price_krw: Won | None
    amount_krw: SignedWon = Field(description="The line's printed amount; negative only for a voided line.")
    tax_free: bool = Field(description="True if the line is marked as exempt from VAT.")


class Adjustment(Closed):
    kind: AdjustmentKind = Field(description="tax is VAT added to prices that were printed without it.")
    label: str
    amount_krw: SignedWon = Field(description="Signed: a discount is negative.")


class Tender(Closed):
    method: PaymentMethod
    amount_krw: Won = Field(description="Net of change.")


class ReceiptV3(Core):
    schema_version: Literal["3"]
    kind: Kind = Field(description="refund for a cancellation or return; its amounts are still positive.")
    raw_date: str | None = Field(description="The date exactly as printed.")
    purchased_time: Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")] | None = Field(
        description="HH:MM, 24-hour."
    )
    merchant: str | None = Field(description="The seller; never the card company or the owner's own name.")
    business_number: Annotated[str, Field(pattern=r"^[0-9]{10}$")] | None = Field(
        description="The seller's 사업자등록번호, ten digits with no hyphens."
    )
    supply_krw: Won | None = Field(description="The taxable base as printed (과세물품가액, 공급가액).")
    vat_krw: Won | None = Field(description="The VAT as printed (부가세); never computed.")
    tax_free_krw: Won | None = Field(description="The exempt part as printed (면세).")
    payment_method: PaymentMethod | None = Field(
        description="card: credit, debit, 현금IC. other: pay app, gift card, points, transfer. "
        "Null if not shown or mixed."
    )
    tenders: list[Tender] = Field(description="What paid the total; empty if none are printed.")
    evidence: Evidence = Field(
        description="card_slip: has a card approval. cash_receipt: 지출증빙. "
        "personal_cash_receipt: 소득공제, 자진발급. "
        "tax_invoice: 세금계산서. exempt_invoice: 계산서. delivery_note: 거래명세서. Otherwise plain."
    )
    approval_number: str | None = Field(description="승인번호.")
    original_approval_number: str | None = Field(description="On a refund, the purchase's 승인번호.")
    card_last4: str | None = Field(description="Only if all of the card's last four digits are printed.")
    items: list[Item] | None = Field(description="Empty if none are printed, null if they cannot be read.")
    adjustments: list[Adjustment] = Field(description="Only amounts that are not already inside an item's amount.")

    @property
    def itemised_krw(self) -> int | None:
        """Items plus adjustments, or None without items."""
        if not self.items:
            return None
        return sum(item.amount_krw for item in self.items) + sum(line.amount_krw for line in self.adjustments)
