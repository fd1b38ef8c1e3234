from django.db import models

from bookkeeping.shops.models import Shop


class Filing(models.Model):
    """What a period's return needs and the books cannot know."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="filings")
    starts_on = models.DateField()
    prepaid_krw = models.BigIntegerField(default=0)
    card_credit_used_krw = models.BigIntegerField(null=True)  # null: as the year's earlier worksheets have it
    app_card_sales_krw = models.BigIntegerField(default=0)  # paid in delivery apps, by card or any other means
    last_years_sales_krw = models.BigIntegerField(null=True)  # before VAT; null: as the books have it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "starts_on"], name="one_filing_a_period")]

    def __str__(self) -> str:
        return str(self.starts_on)


class AccountCode(models.Model):
    """An accountant's own code for an account, where it differs from the usual one."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="account_codes")
    account = models.CharField(max_length=20)
    code = models.CharField(max_length=8, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "account"], name="one_code_an_account")]

    def __str__(self) -> str:
        return self.code
