"""What every version of the receipt document shares."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

TotalStatus = Literal["read", "not_printed", "illegible"]
Category = Literal["meal", "supplies", "transport", "other"]

MAX_KRW = 10**12
Won = Annotated[int, Field(strict=True, ge=0, le=MAX_KRW)]
SignedWon = Annotated[int, Field(strict=True, ge=-MAX_KRW, le=MAX_KRW)]


class Closed(BaseModel):
    """Immutable, with no key beyond those declared. No field has a default, so each is required."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Core(Closed):
    schema_version: str
    total_krw: Won | None = Field(
        description="The price after discounts, VAT included, whatever paid it; never the cash tendered. "
        "Null unless total_status is read. 0 is a real 0-won receipt, never unknown."
    )
    total_status: TotalStatus = Field(
        description="read; not_printed if the whole receipt is in view and has no total; "
        "illegible if the total is blurred, covered or out of frame."
    )
    purchased_on: date | None = Field(description="The date of purchase, never a return-by date.")
    category: Category = Field(
        description="meal: restaurants, cafes, ready food. supplies: groceries, goods. "
        "transport: fuel, taxis, tolls, parking, tickets. other: medical, services, lodging."
    )

    @model_validator(mode="after")
    def _total_matches_status(self) -> Self:
        if (self.total_krw is None) == (self.total_status == "read"):
            raise ValueError("total_krw must be given when total_status is read, and null otherwise")
        return self
