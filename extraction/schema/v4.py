"""Version "4": version 3, and what a paper in another currency says."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from extraction.currencies import AMOUNT_PATTERN, CODE_PATTERN, spelled
from extraction.schema.base import Closed
from extraction.schema.v3 import ReceiptV3

CurrencyCode = Annotated[str, Field(pattern=CODE_PATTERN)]
ForeignAmount = Annotated[str, Field(pattern=AMOUNT_PATTERN)]


class Foreign(Closed):
    currency: CurrencyCode | None = Field(description="The ISO 4217 code; null if the paper does not tell which.")
    total: ForeignAmount | None = Field(
        description='What was charged in that currency, tax included, as decimal text: "22.00", or "1200" of yen.'
    )
    tax: ForeignAmount | None = Field(description="The seller's own tax as printed. It is never Korean VAT.")

    @property
    def amount(self) -> str:
        """For people, as in "USD 1,200.00"."""
        return spelled(self.currency, self.total)

    @model_validator(mode="after")
    def _is_not_won(self) -> Self:
        if self.currency == "KRW":
            raise ValueError("an amount in won belongs in total_krw")
        return self


class ReceiptV4(ReceiptV3):
    schema_version: Literal["4"]  # type: ignore[assignment]
    foreign: Foreign | None = Field(
        description="Null for a paper in won. Otherwise no amount of the paper's goes into a key that ends in _krw."
    )


def foreign_of(receipt: ReceiptV3) -> Foreign | None:
    return receipt.foreign if isinstance(receipt, ReceiptV4) else None
