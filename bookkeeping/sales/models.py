from django.db import models

from bookkeeping.ledger.models import Channel, Entry
from bookkeeping.shops.models import Shop


class ReplacedSale(models.Model):
    """A typed sale that is void only because a list counts the same money. It comes back when the list goes."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="replaced_sales")
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="replacement")
    # The day whose rows count it. None: it gave way within its month, to the month's total or to the month's days.
    listed_on = models.DateField(null=True)

    def __str__(self) -> str:
        return f"#{self.entry_id}"


class Fees(models.Model):
    """What lists say that a channel charged in a month. A month has a second one only if its first is closed."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="fees")
    channel = models.CharField(max_length=20, choices=Channel)
    day = models.DateField()  # of the last sale that had a fee
    total_krw = models.BigIntegerField()
    vat_krw = models.BigIntegerField(null=True)
    entry = models.OneToOneField(Entry, models.SET_NULL, null=True, related_name="fees")
    # The invoice that took the entry's place with no question, and the ids of those that are the owner's to decide.
    invoice = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    left_to_owner = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "fees"

    def __str__(self) -> str:
        return f"{self.day:%Y-%m} {self.channel}"
