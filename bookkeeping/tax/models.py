from django.db import models
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.models import ClosedPeriod
from bookkeeping.shops.models import Shop


class Filing(models.Model):
    """What a period's return needs and the books cannot know."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="filings")
    starts_on = models.DateField()
    prepaid_krw = models.BigIntegerField(default=0)
    has_no_prepayment = models.BooleanField(default=False)  # the owner said so; a 0 without it is unanswered
    card_credit_used_krw = models.BigIntegerField(null=True)  # null: as the year's earlier worksheets have it
    app_card_sales_krw = models.BigIntegerField(default=0)  # paid in delivery apps, by card or any other means
    app_sales_end_on = models.DateField(null=True)  # the period's last day when that amount was typed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "starts_on"], name="one_filing_a_period")]

    def __str__(self) -> str:
        return str(self.starts_on)

    @property
    def stated_prepayment_krw(self) -> int | None:
        """None until the owner has answered."""
        return self.prepaid_krw if self.prepaid_krw or self.has_no_prepayment else None


class StatedSales(models.Model):
    """The owner's figure for one year's sales, which decides the next year's card-sales credit."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="stated_sales")
    year = models.PositiveSmallIntegerField()  # that of the sales
    sales_krw = models.BigIntegerField(null=True)  # before VAT; null: as the books have it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "year"], name="one_sales_figure_a_year")]

    def __str__(self) -> str:
        return f"{self.year} {self.sales_krw}"


class SalesAtClosing(models.Model):
    """The ``StatedSales`` that some days were closed with, kept when the owner gives another figure."""

    closed_period = models.ForeignKey(ClosedPeriod, models.CASCADE, related_name="kept_sales")
    year = models.PositiveSmallIntegerField()
    sales_krw = models.BigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["closed_period", "year"], name="one_kept_figure_a_year")]

    def __str__(self) -> str:
        return f"{self.year} {self.sales_krw}"


class Size(models.TextChoices):
    """The first two make a 소규모사업자."""

    NEW = "new"
    SMALL = "small"
    LARGER = "larger"


class StatedSize(models.Model):
    """The size of all the owner's businesses together, as it counts for one year's income tax."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="stated_sizes")
    year = models.PositiveSmallIntegerField()
    size = models.CharField(max_length=10, choices=Size)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "year"], name="one_size_a_year")]

    def __str__(self) -> str:
        return f"{self.year} {self.size}"


class SellerReason(models.TextChoices):
    WITHHELD = "withheld", _("A freelancer from whose fees I withheld 3.3 percent")
    FOREIGN = "foreign", _("A foreign seller with no place of business in Korea")
    FARMER = "farmer", _("A farmer or fisher who sold to me directly (not a company)")
    NO_BUSINESS = "no_business", _("A private person who runs no business")
    GOVERNMENT = "government", _("The state or a local government")
    NON_PROFIT = "non_profit", _("A non-profit body, outside its business for profit")
    OTHER = "other", _("Another exception that my accountant confirmed")


class ExemptSeller(models.Model):
    """The owner's word that one year's purchases from a seller need no qualified evidence."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="exempt_sellers")
    year = models.PositiveSmallIntegerField()
    seller = models.TextField()  # as ``evidence.seller_key`` gives it
    reason = models.CharField(max_length=20, choices=SellerReason)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "year", "seller"], name="one_reason_a_seller")]

    def __str__(self) -> str:
        return f"{self.year} {self.seller}"


class AccountCode(models.Model):
    """An accountant's own code for an account, where it differs from the usual one."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="account_codes")
    account = models.CharField(max_length=20)
    code = models.CharField(max_length=8, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "account"], name="one_code_an_account")]

    def __str__(self) -> str:
        return self.code
