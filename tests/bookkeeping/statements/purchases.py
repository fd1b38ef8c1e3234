"""One 8,700-won purchase, as each kind of evidence tells it."""

from datetime import timedelta

from bookkeeping.ledger.models import Part
from tests.bookkeeping.factories import DAY

NUMBER = "2148700018"
ROW = {"day": DAY.isoformat(), "seller": "(주)달토끼분식", "amount": 8_700}
CARD = ROW | {"approval": "30012345"}
HOMETAX = ROW | {"number": NUMBER, "supply": 7_909, "vat": 791, "공제여부결정": "공제", "가맹점유형": "일반과세자"}
MONTH_END = DAY.replace(day=1) - timedelta(days=1)


def totals(shop):
    return sorted(shop.entries.live().values_list("total_krw", flat=True))


def vat(shop):
    return sum(Part.objects.filter(shop=shop).values_list("vat_krw", flat=True))


def states(shop):
    return [row.question or row.state for row in shop.statement_rows.order_by("pk")]
