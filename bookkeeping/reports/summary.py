"""The ledger's totals for some days, and how much still waits for the owner."""

from dataclasses import dataclass
from datetime import date

from bookkeeping.ledger import selectors as ledger
from bookkeeping.ledger.accounts import Flow
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation.unsettled import unsettled
from bookkeeping.routine.overlaps import overlaps
from bookkeeping.shops.models import Shop
from bookkeeping.statements import selectors as statements
from bookkeeping.statements.models import Statement


@dataclass(frozen=True)
class Summary:
    """With VAT, net of refunds, and without the samples."""

    sales_krw: int
    expenses_krw: int
    assets_krw: int
    private_krw: int
    open_questions: int


def summary_of(shop: Shop, start: date | None = None, end: date | None = None) -> Summary:
    day_sums = ledger.day_sums(shop, start or date.min, end or date.max)
    by_flow = ledger.Sums(day_sums).between().by_flow
    return Summary(
        sales_krw=by_flow[Flow.INCOME],
        expenses_krw=by_flow[Flow.EXPENSE],
        assets_krw=by_flow[Flow.ASSET],
        private_krw=by_flow[Flow.PRIVATE],
        open_questions=count_open_questions(shop),
    )


def count_open_questions(shop: Shop) -> int:
    """Whatever their dates, since the date may be the very thing in doubt."""
    receipts = Receipt.objects.filter(shop=shop, is_sample=False).waiting().count()
    rows = statements.waiting(shop).questions + statements.count_unsure_sellers(shop)
    files = shop.statements.filter(status__in=(Statement.Status.PREVIEW, Statement.Status.PARTIAL)).count()
    return receipts + rows + files + len(unsettled(shop)) + len(overlaps(shop))
