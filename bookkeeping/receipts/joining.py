"""Released names of ``reconciliation.inquiry`` and ``reconciliation.trust``."""

from typing import Any

from bookkeeping.ledger.models import Entry, Evidence
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import trust
from bookkeeping.reconciliation.comparison import Match, Origin
from bookkeeping.reconciliation.inquiry import Inquiry
from bookkeeping.shops.models import Shop


class Known:
    def __init__(self, shop: Shop, values: EntryValues, *, is_sample: bool) -> None:
        self._entries = shop.entries
        self._inquiry = Inquiry(shop, values, Origin.PHOTO, is_sample=is_sample)

    def best(self) -> tuple[Match, int]:
        verdicts = self._inquiry.verdicts.items()
        listed = [(match, each.entry_id or 0) for each, match in verdicts if each.origin == Origin.LIST]
        return next(iter(listed), (Match.NO, 0))

    def charges(self) -> list[int]:
        return [each.entry_id or 0 for each in self._inquiry.charges]

    def invoice(self) -> Entry | None:
        return self._entries.filter(pk__in=[each.entry_id for each in self._inquiry.invoices[:1]]).first()

    def notes(self) -> list[Entry]:
        coverable = self._entries.filter(pk__in=[each.entry_id for each in self._inquiry.coverable])
        return list(coverable.filter(evidence=Evidence.DELIVERY_NOTE))


def additions(entry: EntryValues, photo: EntryValues) -> dict[str, Any]:
    pieces = [trust.Piece(trust.Witness.HOMETAX, entry), trust.Piece(trust.Witness.PHOTO, photo)]
    values = trust.derived(entry, pieces, {})
    return {name: getattr(values, name) for name in values.changed_since(entry)}
