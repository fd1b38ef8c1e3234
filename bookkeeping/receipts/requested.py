"""A photo that was sent for one purchase, in answer to a request for evidence.

It is that purchase's evidence, or a question. Say that a receipt of 52,000 is sent for a transfer of 50,000 to another
name. Nothing in the comparison relates the two, so the receipt would be posted as a second expense. Instead a person
is asked whether the transfer already counts it. The same holds for a new photo of it, its parts, and a long receipt
that it is joined into.

The ``chasing`` app records what a photo was sent for. Its tables are read here through the entry.
"""

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import pieces
from bookkeeping.receipts.models import Receipt
from bookkeeping.reconciliation import doubts
from bookkeeping.reconciliation.purchases import entry_token
from extraction.findings import Finding


def sent_for(receipt: Receipt) -> list[Entry]:
    """Usually none. Several, if one photo was sent for several purchases."""
    entries = Entry.objects.filter(shop=receipt.shop_id, times_asked__photos__receipt__in=_with_sources(receipt))
    return list(entries.distinct().order_by("pk"))


def doubts_about(receipt: Receipt, *, joins_id: int | None = None) -> list[Finding]:
    """``joins_id`` is of the entry that the photo certainly belongs to, which needs no question."""
    return [_doubt_about(entry) for entry in sent_for(receipt) if entry.pk != joins_id]


def _doubt_about(entry: Entry) -> Finding:
    day = entry.purchased_on.isoformat()
    total_krw = abs(entry.total_krw)
    if entry.is_counted:
        return doubts.SENT_FOR_PURCHASE.about(date=day, total_krw=total_krw, entry_id=entry.pk)
    return doubts.DISMISSED.about(date=day, total_krw=total_krw, entry_id=entry.pk, token=entry_token(entry.pk))


def _with_sources(receipt: Receipt) -> list[Receipt]:
    """It, and every file that it was made from or stands for."""
    found = [receipt, *pieces.all_pieces(receipt)]
    parents = [each.parent for each in found if each.parent]
    return found + [source for parent in parents for source in _with_sources(parent)]
