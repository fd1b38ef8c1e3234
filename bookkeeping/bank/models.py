from django.db import models

from bookkeeping.ledger.models import Entry
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import StatementRow


class Counterparty(models.Model):
    """What the owner said of a name in the bank's lists. It holds for all its rows, later ones too."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="counterparties")
    key = models.CharField(max_length=200)
    withdrawals_mean = models.CharField(max_length=40, blank=True)
    deposits_mean = models.CharField(max_length=40, blank=True)
    # The sellers or customers whose money goes through this name, each as [name, business number].
    trades_as = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="a_counterparty_once")]

    def __str__(self) -> str:
        return self.key

    def meaning_of(self, row: StatementRow) -> str:
        return self.deposits_mean if row.amount_krw < 0 else self.withdrawals_mean


class Settlement(models.Model):
    """A bank row pays this much of an entry, or of another list's row that has no entry yet."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="settlements")
    row = models.ForeignKey(StatementRow, models.CASCADE, related_name="settlements")
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="settlements")
    listed = models.ForeignKey(StatementRow, models.CASCADE, null=True, related_name="+")
    amount_krw = models.BigIntegerField()  # never negative

    def __str__(self) -> str:
        return f"#{self.pk}"
