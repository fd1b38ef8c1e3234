"""What a reader of a profit figure should know: how it treats VAT, and what is not in it yet."""

from dataclasses import dataclass
from datetime import date

from bookkeeping.receipts.models import Receipt
from bookkeeping.shops import profile
from bookkeeping.shops.models import Shop
from bookkeeping.statements import selectors as statements


@dataclass(frozen=True)
class Caveats:
    taxpayers: set[str]  # the types that the shop had on those days; an empty one if the owner has not said
    waiting_receipts: int  # of any date, since the date may be the very thing in doubt
    waiting_rows: int

    @property
    def waiting(self) -> int:
        return self.waiting_receipts + self.waiting_rows


def caveats_of(shop: Shop, start: date, end: date) -> Caveats:
    receipts = Receipt.objects.filter(shop=shop, is_sample=False)
    rows = statements.waiting(shop, start, end)
    return Caveats(
        taxpayers={taxpayer for _start, _end, taxpayer in profile.taxpayer_spans(shop, start, end)},
        waiting_receipts=receipts.waiting().count() + receipts.in_progress().count(),
        waiting_rows=rows.questions + rows.unbooked,
    )
