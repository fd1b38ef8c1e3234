from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.values import NEGATIVE_KINDS, SALE_KINDS, SIGNED_FIELDS, EntryValues
from bookkeeping.shops.models import Shop, User, Vehicle
from extraction.currencies import spelled


class Kind(models.TextChoices):
    PURCHASE = "purchase", _("Purchase")
    REFUND = "refund", _("Refund")
    ASSET = "asset", _("Asset")
    SALE = "sale", _("Sale")
    SALE_REFUND = "sale_refund", _("Cancelled sale")


class Channel(models.TextChoices):
    CARD = "card", _("Card sales")
    CASH_RECEIPT = "cash_receipt", _("Cash-receipt sales")
    TAX_INVOICE = "tax_invoice", _("Tax-invoice sales")
    BAEMIN = "baemin", "배달의민족"
    COUPANG_EATS = "coupang_eats", "쿠팡이츠"
    YOGIYO = "yogiyo", "요기요"
    DDANGYO = "ddangyo", "땡겨요"
    SMARTSTORE = "smartstore", "스마트스토어"
    OTHER_APP = "other_app", _("Another delivery app")
    OTHER = "other", _("Cash and other sales")


DELIVERY_CHANNELS = (Channel.BAEMIN, Channel.COUPANG_EATS, Channel.YOGIYO, Channel.DDANGYO, Channel.OTHER_APP)
# These take the customer's payment, and report it to the tax office as 판매(결제)대행 매출.
APP_CHANNELS = (*DELIVERY_CHANNELS, Channel.SMARTSTORE)


class VatOverride(models.TextChoices):
    DEDUCTIBLE = "deductible", _("Deduct it")
    NOT_DEDUCTIBLE = "not_deductible", _("Do not deduct it")


class HometaxVat(models.TextChoices):
    DEDUCTIBLE = "deductible", "공제"
    OPTIONAL = "optional", "선택불공제"
    BARRED = "barred", "당연불공제"


class SellerType(models.TextChoices):
    CORPORATION = "corporation", "법인사업자"
    GENERAL = "general", "일반과세자"
    SIMPLIFIED = "simplified", "간이과세자"
    EXEMPT = "exempt", "면세사업자"
    FOREIGN = "foreign", "국외사업자"  # only of a part: its entry has a currency


class Category(models.TextChoices):
    MEAL = "meal", _("Meals")
    SUPPLIES = "supplies", _("Supplies")
    TRANSPORT = "transport", _("Transport")
    OTHER = "other", _("Other")


class PaymentMethod(models.TextChoices):
    CARD = "card", _("Card")
    CASH = "cash", _("Cash")
    OTHER = "other", _("Other")


class Evidence(models.TextChoices):
    PLAIN = "plain", _("Plain receipt")
    CARD_SLIP = "card_slip", _("Card slip")
    CASH_RECEIPT = "cash_receipt", _("Cash receipt (business)")
    PERSONAL_CASH_RECEIPT = "personal_cash_receipt", _("Cash receipt (personal)")
    TAX_INVOICE = "tax_invoice", _("Tax invoice")
    EXEMPT_INVOICE = "exempt_invoice", _("Exempt invoice")
    DELIVERY_NOTE = "delivery_note", _("Delivery note")
    TRANSFER = "transfer", _("Bank transfer")


class Basis(models.TextChoices):
    """Where an entry's total came from."""

    PRINTED = "printed", _("The printed total agreed with the rest of the receipt.")
    ITEM_SUM = "item_sum", _("No total was printed, so the sum of the items was booked.")
    PERSON = "person", _("A person checked this total.")
    STATEMENT = "statement", _("This total came from an imported statement.")


ENOUGH_TO_STAND = ("total_krw", "purchased_on")


class EntryQuerySet(models.QuerySet["Entry"]):
    def live(self) -> "EntryQuerySet":
        return self.filter(is_void=False)

    def counted(self) -> "EntryQuerySet":
        """Those whose money is in the books: live, or covered by another entry."""
        return self.filter(Q(is_void=False) | Q(covered_by__isnull=False))

    def spending(self) -> "EntryQuerySet":
        """Purchases, assets and refunds."""
        return self.exclude(kind__in=SALE_KINDS)

    def sales(self) -> "EntryQuerySet":
        return self.filter(kind__in=SALE_KINDS)


class Entry(models.Model):
    """The newest revision, as columns. A refund's amounts are negative, so that every total is a plain sum."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="entries")
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    revision = models.PositiveIntegerField(default=0)
    basis = models.CharField(max_length=20, choices=Basis)
    is_void = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False)
    # Void because another entry, such as the month's invoice, already counts it.
    covered_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="covers")
    # Live again only because that entry was voided; restoring it covers this one again.
    released_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # An invoice that may count this entry too, found when another released it. The owner has yet to say.
    may_be_covered_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # The fields that a person gave, as JSON values. They stay, whatever evidence comes or goes.
    typed = models.JSONField(default=dict, blank=True)
    # Stored before the ledger had its present rules, and may break one. Only these need a look for the owner's list.
    may_break_rules = models.BooleanField(default=False)
    # Made from a bank row that nothing else explained. It gives way to any other record of that money.
    is_from_bank = models.BooleanField(default=False)
    # Nobody chose its account, and the ledger was not sure of it.
    is_account_guessed = models.BooleanField(default=False)

    kind = models.CharField(_("Kind"), max_length=20, choices=Kind)
    total_krw = models.BigIntegerField(_("Total"))
    purchased_on = models.DateField(_("Date"))
    purchased_time = models.TimeField(_("Time"), null=True, blank=True)
    merchant = models.CharField(_("Seller"), max_length=200, blank=True)
    business_number = models.CharField(_("Business number"), max_length=10, blank=True)
    category = models.CharField(_("Category"), max_length=20, choices=Category)
    supply_krw = models.BigIntegerField(_("Supply value"), null=True, blank=True)
    vat_krw = models.BigIntegerField(_("VAT"), null=True, blank=True)
    tax_free_krw = models.BigIntegerField(_("VAT-exempt part"), null=True, blank=True)
    payment_method = models.CharField(_("Paid by"), max_length=20, choices=PaymentMethod, blank=True)
    evidence = models.CharField(_("Evidence"), max_length=30, choices=Evidence)
    approval_number = models.CharField(_("Approval number"), max_length=40, blank=True)
    original_approval_number = models.CharField(_("Original approval number"), max_length=40, blank=True)
    card_last4 = models.CharField(_("Card's last four digits"), max_length=4, blank=True)
    memo = models.CharField(_("Memo"), max_length=500, blank=True)
    lines = models.JSONField(_("Items"), default=list, blank=True)
    account = models.CharField(_("Ledger account"), max_length=20, choices=Account, default=Account.OTHER)
    channel = models.CharField(_("Sales channel"), max_length=20, choices=Channel, blank=True)
    refund_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="refunds", verbose_name=_("Refunded purchase")
    )
    vehicle = models.ForeignKey(
        Vehicle, models.PROTECT, null=True, blank=True, related_name="entries", verbose_name=_("Vehicle")
    )
    exempt_is_food = models.BooleanField(_("The exempt part is food"), null=True, blank=True)
    vat_override = models.CharField(_("Input VAT"), max_length=20, choices=VatOverride, blank=True)
    hometax_vat = models.CharField(_("Hometax's view of the VAT"), max_length=20, choices=HometaxVat, blank=True)
    seller_type = models.CharField(_("Seller's tax type"), max_length=20, choices=SellerType, blank=True)
    is_month_total = models.BooleanField(_("The month's total"), default=False)
    currency = models.CharField(_("Foreign currency"), max_length=3, blank=True)
    # Text, since SQLite keeps a decimal as a float. Nothing adds these up.
    foreign_total = models.CharField(_("Foreign amount"), max_length=15, blank=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["shop", "purchased_on"]),
            models.Index(fields=["shop", "approval_number"]),
            models.Index(fields=["shop", "business_number"]),
            models.Index(fields=["shop", "id", "is_void", "is_sample"], name="entries_to_count"),  # of a search
            models.Index(fields=["shop", "purchased_on"], condition=Q(total_krw__lt=0), name="negative_entries"),
            # With the shop first, or else SQLite prefers the shop's own index and reads all its entries.
            models.Index(fields=["shop", "refund_of"], condition=Q(refund_of__isnull=False), name="linked_refunds"),
            models.Index(fields=["shop", "covered_by"], condition=Q(covered_by__isnull=False), name="covered_entries"),
            models.Index(
                fields=["shop", "released_by"], condition=Q(released_by__isnull=False), name="released_entries"
            ),
            models.Index(fields=["shop"], condition=Q(may_break_rules=True), name="entries_to_look_at"),
            models.Index(fields=["shop"], condition=Q(may_be_covered_by__isnull=False), name="entries_maybe_covered"),
            # With all that Home's count reads, so that no row is visited.
            models.Index(
                fields=["shop", "is_void", "is_account_guessed", "purchased_on"],
                condition=Q(is_account_guessed=True),
                name="guessed_entries",
            ),
            models.Index(fields=["merchant", "shop"], name="entries_by_seller"),  # of no use to other queries of a shop
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind__in=["purchase", "asset", "sale"], total_krw__gte=0)
                | Q(kind__in=NEGATIVE_KINDS, total_krw__lte=0),
                name="entry_sign_follows_kind",
            )
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.shop_id, self.pk])

    @property
    def values(self) -> EntryValues:
        fields = {name: getattr(self, name) for name in EntryValues.model_fields}
        return EntryValues(**fields | {name: abs(fields[name]) for name in SIGNED_FIELDS if fields[name]})

    @property
    def is_sale(self) -> bool:
        return self.kind in SALE_KINDS

    @property
    def is_counted(self) -> bool:
        return not self.is_void or self.covered_by_id is not None

    @property
    def rests_on_typing(self) -> bool:
        """A person gave enough of it to stand with no evidence. A correction of a row's total is not enough."""
        return all(name in self.typed for name in ENOUGH_TO_STAND)

    @property
    def title(self) -> str:
        return self.merchant or str(self.get_channel_display() or _("Unknown seller"))

    @property
    def foreign_amount(self) -> str:
        return spelled(self.currency, self.foreign_total)

    @property
    def is_split(self) -> bool:
        return any(line.get("account") not in (None, "", self.account) for line in self.lines)

    def take(self, values: EntryValues) -> None:
        """Sets the columns from the values, with a refund's amounts negative."""
        for name, value in values.model_dump().items():
            if name in SIGNED_FIELDS and value:
                value *= values.sign
            setattr(self, name, value)


class Part(models.Model):
    """A live entry's share in one account. Every total is a sum of these, and needs no join."""

    COPIED = (
        "shop_id",
        "kind",
        "evidence",
        "channel",
        "category",
        "vehicle_id",
        "vat_override",
        "hometax_vat",
        "seller_type",
        "business_number",
        "card_last4",
        "is_sample",
    )

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="parts")
    day = models.DateField()
    flow = models.CharField(max_length=10, choices=Flow)
    account = models.CharField(max_length=20, choices=Account)
    total_krw = models.BigIntegerField()
    supply_krw = models.BigIntegerField()
    vat_krw = models.BigIntegerField()
    exempt_krw = models.BigIntegerField()
    other_krw = models.BigIntegerField()  # shown neither as taxable nor as exempt
    is_food = models.BooleanField(null=True)  # of the exempt part; null: nobody has said

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="parts", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    evidence = models.CharField(max_length=30, choices=Evidence)
    channel = models.CharField(max_length=20, choices=Channel, blank=True)
    category = models.CharField(max_length=20, choices=Category)
    vehicle = models.ForeignKey(Vehicle, models.PROTECT, null=True, related_name="+", db_index=False)
    vat_override = models.CharField(max_length=20, choices=VatOverride, blank=True)
    hometax_vat = models.CharField(max_length=20, choices=HometaxVat, blank=True)
    seller_type = models.CharField(max_length=20, choices=SellerType, blank=True)
    business_number = models.CharField(max_length=10, blank=True)
    card_last4 = models.CharField(max_length=4, blank=True)
    is_sample = models.BooleanField(default=False)

    class Meta:
        indexes = [
            # In the order that totals are grouped, and with all that they read, so that no row is visited.
            models.Index(
                fields=["shop", "day", "flow", "account", "is_sample", "total_krw", "vat_krw", "entry"],
                name="part_by_day",
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(total_krw=F("supply_krw") + F("vat_krw") + F("exempt_krw") + F("other_krw")),
                name="part_adds_up",
            )
        ]

    def __str__(self) -> str:
        return f"#{self.entry_id} {self.account}"


class DaySum(models.Model):
    """One day's parts that tax treats alike, added up, under the same column names. Samples are left out."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="+", db_index=False)
    day = models.DateField()
    flow = models.CharField(max_length=10)
    account = models.CharField(max_length=20)
    kind = models.CharField(max_length=20)
    evidence = models.CharField(max_length=30)
    channel = models.CharField(max_length=20)
    category = models.CharField(max_length=20)
    vehicle = models.ForeignKey(Vehicle, models.PROTECT, null=True, related_name="+", db_index=False)
    vat_override = models.CharField(max_length=20)
    hometax_vat = models.CharField(max_length=20)
    seller_type = models.CharField(max_length=20)
    is_food = models.BooleanField(null=True)
    business_number = models.CharField(max_length=10)  # any one of them; all have the same kind of holder
    total_krw = models.BigIntegerField()
    supply_krw = models.BigIntegerField()
    vat_krw = models.BigIntegerField()
    exempt_krw = models.BigIntegerField()
    other_krw = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["shop", "day"], name="sum_by_day")]

    def __str__(self) -> str:
        return f"{self.day} {self.account}"


class SearchText(models.Model):
    """An entry's tokens. On SQLite, triggers feed the index: a migration that alters this table must remake them."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="+")
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="+")
    own = models.TextField()
    paper = models.TextField(default="")

    def __str__(self) -> str:
        return f"#{self.pk}"


class SellerRule(models.Model):
    """What the owner has taught about one seller, who is known by business number or else by name."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="seller_rules")
    business_number = models.CharField(max_length=10, blank=True)
    read_name = models.CharField(max_length=200, blank=True)  # as receipts and statements spell it
    name = models.CharField(max_length=200, blank=True)
    account = models.CharField(max_length=20, choices=Account, blank=True)
    sells_exempt_food = models.BooleanField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shop", "business_number"], condition=~Q(business_number=""), name="one_rule_a_number"
            )
        ]

    def __str__(self) -> str:
        return self.name or self.read_name or self.business_number


class ClosedPeriod(models.Model):
    """Days whose entries cannot change. A reopened row stays, as the log."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="closed_periods")
    starts_on = models.DateField()
    ends_on = models.DateField()
    closed_at = models.DateTimeField(auto_now_add=True)
    closed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reopened_at = models.DateTimeField(null=True)
    reopened_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"{self.starts_on} ~ {self.ends_on}"


class Revision(models.Model):
    """An entry as it stood after one change. Never rewritten."""

    class Action(models.TextChoices):
        POSTED = "posted", _("Posted")
        CORRECTED = "corrected", _("Corrected")
        VOIDED = "voided", _("Voided")
        RESTORED = "restored", _("Restored")

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    action = models.CharField(max_length=20, choices=Action)
    values = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)
    made_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null: posted without asking
    reason = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"#{self.entry_id}.{self.number}"
