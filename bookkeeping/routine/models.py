from datetime import date

from dateutil.relativedelta import relativedelta
from django.db import models

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import name_key
from bookkeeping.ledger.models import Entry
from bookkeeping.routine import withholding
from bookkeeping.routine.withholding import Withheld, Worker
from bookkeeping.shops.models import Shop


class RecurringCost(models.Model):
    """A cost that comes every month. One that the books show, and nobody declared, is an unsaved instance."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="recurring_costs")
    merchant = models.CharField(max_length=200)
    business_number = models.CharField(max_length=10, blank=True)
    account = models.CharField(max_length=20, choices=Account)
    total_krw = models.BigIntegerField()  # the usual one, if it varies
    is_fixed = models.BooleanField(default=True)
    day = models.PositiveSmallIntegerField()  # of the month
    first_month = models.DateField()
    stopped_from = models.DateField(null=True)  # the first month without it

    def __str__(self) -> str:
        return self.merchant

    @property
    def key(self) -> str:
        """Names its item in a month's checklist."""
        return f"cost:{self.pk}" if self.pk else f"seen:{self.account}:{name_key(self.merchant)}"

    def due_in(self, month: date) -> date:
        """The 31st is a short month's last day."""
        return month + relativedelta(day=self.day)

    def runs_in(self, month: date) -> bool:
        return self.first_month <= month < (self.stopped_from or date.max)


class Mark(models.Model):
    """What a person did about one item of a month's checklist."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="checklist_marks")
    month = models.DateField()
    key = models.TextField()
    entry = models.OneToOneField(Entry, models.CASCADE, null=True, related_name="checklist_mark")  # made from the item
    is_skipped = models.BooleanField(default=False)
    separate = models.JSONField(default=list)  # tokens of the entries and rows that are not its entry over again

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "month", "key"], name="an_item_once_a_month")]

    def __str__(self) -> str:
        return f"{self.month:%Y-%m} {self.key}"


class Wage(models.Model):
    """What was withheld from an entry's pay. The payee, the day and the gross are the entry's, as it now stands."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="wages")
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="wage")
    worker = models.CharField(max_length=20, choices=Worker)
    days = models.PositiveSmallIntegerField(default=1)  # that a day labourer is paid for
    # Null: computed, and so it follows the gross.
    income_tax_krw = models.BigIntegerField(null=True)
    local_tax_krw = models.BigIntegerField(null=True)
    insurance_krw = models.BigIntegerField(default=0)  # the worker's own share
    given_for_krw = models.BigIntegerField()  # the gross when these were given

    def __str__(self) -> str:
        return f"#{self.entry_id}"

    @property
    def withheld(self) -> Withheld:
        paid_on = self.entry.purchased_on
        income_tax_krw = self.income_tax_krw
        if income_tax_krw is None:
            income_tax_krw = withholding.income_tax_krw(self.worker, self.entry.total_krw, self.days, paid_on)
        local_tax_krw = self.local_tax_krw
        if local_tax_krw is None:
            local_tax_krw = withholding.local_tax_krw(income_tax_krw, paid_on)
        return Withheld(income_tax_krw, local_tax_krw, self.insurance_krw)

    @property
    def net_krw(self) -> int:
        return max(self.entry.total_krw - self.withheld.total_krw, 0)

    @property
    def is_monthly(self) -> bool:
        return self.worker == Worker.EMPLOYEE

    @property
    def needs_a_look(self) -> bool:
        """The gross was edited on the entry's own page, and amounts that a person gave cannot follow it."""
        has_given_amounts = any((self.income_tax_krw, self.local_tax_krw, self.insurance_krw))
        return has_given_amounts and self.entry.total_krw != self.given_for_krw
