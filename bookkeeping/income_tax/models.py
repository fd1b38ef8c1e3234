"""What income tax needs and the books cannot know."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.models import Entry
from bookkeeping.shops.models import Shop

MONTHS_IN_YEAR = 12


class Method(models.TextChoices):
    DECLINING_BALANCE = "declining_balance", _("More in the first years (정률법)")
    STRAIGHT_LINE = "straight_line", _("The same each year (정액법)")
    AT_ONCE = "at_once", _("All in the year of purchase (즉시상각)")


class Disposal(models.TextChoices):
    SOLD = "sold", _("Sold, given away or taken home")
    SCRAPPED = "scrapped", _("Scrapped on replacing it, or torn out on leaving rented premises")


class AssetTerms(models.Model):
    """What the owner said about the asset that an entry bought. Its cost and date stay in the ledger."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="asset_terms")
    method = models.CharField(max_length=20, choices=Method, blank=True)  # blank: the law's default
    life_years = models.PositiveSmallIntegerField(null=True)  # null: the standard life
    # The depreciation in the returns up to that year, where they took less than the limit.
    filed_year = models.PositiveSmallIntegerField(null=True)
    filed_depreciation_krw = models.BigIntegerField(null=True)
    disposal = models.CharField(max_length=10, choices=Disposal, blank=True)
    disposed_on = models.DateField(null=True)
    proceeds_krw = models.BigIntegerField(default=0)
    are_proceeds_booked = models.BooleanField(default=False)  # as 기타수입, for the sake of the VAT return

    def __str__(self) -> str:
        return f"#{self.entry_id}"


class StockCount(models.Model):
    """Goods and materials at a year's end, at cost. It is the next year's opening stock too."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="stock_counts")
    year = models.PositiveSmallIntegerField()
    value_krw = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "year"], name="one_stock_count_a_year")]

    def __str__(self) -> str:
        return f"{self.year} {self.value_krw}"


class YearFacts(models.Model):
    """The owner's own payments in one year, and what else holds for that year alone."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="year_facts")
    year = models.PositiveSmallIntegerField()
    national_pension_krw = models.BigIntegerField(default=0)
    umbrella_krw = models.BigIntegerField(default=0)  # 노란우산
    pension_savings_krw = models.BigIntegerField(default=0)
    retirement_pension_krw = models.BigIntegerField(default=0)
    interim_paid_krw = models.BigIntegerField(null=True)  # null: nobody has said
    withheld_krw = models.BigIntegerField(default=0)  # income tax that customers withheld from the owner
    losses_brought_krw = models.BigIntegerField(default=0)
    months_in_business = models.PositiveSmallIntegerField(default=MONTHS_IN_YEAR)
    was_married_this_year = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "year"], name="one_set_of_facts_a_year")]

    def __str__(self) -> str:
        return str(self.year)

    @property
    def paid_in_krw(self) -> int:
        return self.national_pension_krw + self.umbrella_krw + self.pension_savings_krw + self.retirement_pension_krw


class Relation(models.TextChoices):
    SPOUSE = "spouse", _("Spouse")
    CHILD = "child", _("Child")
    GRANDCHILD = "grandchild", _("Grandchild")
    PARENT = "parent", _("Parent or grandparent")
    SIBLING = "sibling", _("Brother or sister")


class Household(models.Model):
    """The owner and her dependants, from a year until the next row's."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="households")
    year = models.PositiveSmallIntegerField()
    birth_year = models.PositiveSmallIntegerField(null=True)
    is_disabled = models.BooleanField(default=False)
    is_woman_with_family = models.BooleanField(default=False)  # married, or heading a household with dependants
    is_single_parent = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "year"], name="one_household_a_year")]

    def __str__(self) -> str:
        return str(self.year)


class Dependant(models.Model):
    household = models.ForeignKey(Household, models.CASCADE, related_name="dependants")
    relation = models.CharField(max_length=20, choices=Relation)
    birth_year = models.PositiveSmallIntegerField()
    is_disabled = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.relation} {self.birth_year}"
