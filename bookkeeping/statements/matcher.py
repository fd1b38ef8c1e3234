"""Released names of ``reconciliation.matcher`` and ``reconciliation.purchases``."""

from collections.abc import Iterable

from bookkeeping.reconciliation import matcher, purchases
from bookkeeping.reconciliation.comparison import REFUNDED_WITHIN, MatchKey
from bookkeeping.reconciliation.purchases import Index, Sellers, Standing
from bookkeeping.reconciliation.relatives import Relatives
from bookkeeping.statements.models import StatementRow

__all__ = ["REFUNDED_WITHIN", "Index", "Purchase", "Sellers", "match"]


class Purchase(purchases.Purchase):
    def __init__(
        self,
        facts: list[MatchKey],
        entry_id: int | None = None,
        rows: Iterable[StatementRow] = (),
        layouts: Iterable[str] = (),
        may_be_several: bool = False,
        paid_krw: int = 0,
    ) -> None:
        super().__init__(facts, entry_id, list(rows), set(layouts), paid_krw=paid_krw)
        self.facts = self.keys
        self.standing = Standing.LIVE if entry_id else Standing.WAITING
        self.row_ids = [row.pk for row in self.rows]
        self.refused = frozenset(token for row in self.rows for token in row.refused)
        self.may_be_several = self.may_be_several_charges = may_be_several


def match(waiting: list[purchases.Purchase], entries: list[purchases.Purchase]) -> None:
    matcher.match(waiting, Relatives([*entries, *waiting]))
