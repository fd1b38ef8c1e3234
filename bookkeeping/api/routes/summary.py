from datetime import date
from typing import Annotated

from ninja import Query, Router, Schema
from pydantic import BeforeValidator, Field

from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.errors import documented, invalid
from bookkeeping.reports.summary import Summary, summary_of

router = Router(tags=["summary"], auth=Bearer("read_books"))

DayOrBlank = Annotated[date | None, BeforeValidator(lambda text: text or None)]


class Days(Schema):
    start: DayOrBlank = Field(None, description="The first day, included.")
    end: DayOrBlank = Field(None, description="The last day, included.")


@router.get("/summary", response={200: Summary, **documented()})
def get_summary(request: ApiRequest, days: Query[Days]) -> Summary:
    """The ledger's totals with VAT, and how many questions wait, whatever their dates."""
    if days.start and days.end and days.start > days.end:
        raise invalid(("end", "The last day comes before the first."))
    return summary_of(request.auth.shop, days.start, days.end)
