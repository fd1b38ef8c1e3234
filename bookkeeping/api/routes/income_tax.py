from typing import Annotated

from ninja import Path, Router, Schema
from pydantic import Field

from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.errors import documented
from bookkeeping.income_tax.estimate import estimate

router = Router(tags=["income tax"], auth=Bearer("read_books"))

Year = Annotated[int, Field(ge=1990, le=2099)]


class IncomeTax(Schema):
    revenue_krw: int = Field(description="총수입금액, with the card-sales VAT credit.")
    expenses_krw: int = Field(description="필요경비, after stock, depreciation and the law's caps.")
    income_krw: int = Field(description="소득금액. Negative for a loss.")
    tax_base_krw: int = Field(description="과세표준.")
    income_tax_krw: int = Field(description="After credits and penalties, before prepayments and without local tax.")


@router.get("/income-tax/{year}", response={200: IncomeTax, **documented()})
def get_income_tax(request: ApiRequest, year: Path[Year]) -> IncomeTax:
    """An estimate from the books so far, by the rates that were checked for 2026."""
    found = estimate(request.auth.shop, year)
    return IncomeTax(
        revenue_krw=found.statement.revenue_krw,
        expenses_krw=found.statement.expenses_krw,
        income_krw=found.statement.income_krw,
        tax_base_krw=found.tax.tax_base_krw,
        income_tax_krw=found.tax.income_tax_krw,
    )
