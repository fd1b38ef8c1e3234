from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.matching import Facts
from bookkeeping.ledger.models import Channel, Entry
from bookkeeping.shops.models import Shop, User


class Source(models.TextChoices):
    CARD = "card", _("Card company's list")
    HOMETAX_CARD = "hometax_card", _("Hometax card list")
    CASH_RECEIPT = "cash_receipt", _("Cash-receipt list")
    INVOICE = "invoice", _("Invoice list")
    SALES = "sales", _("Sales list")


class State(models.TextChoices):
    OPEN = "open"  # spending with no receipt, not in the ledger
    ASKED = "asked"
    LINKED = "linked"
    TWIN = "twin"  # the same purchase as another list's row, which stands for both
    ASIDE = "aside"


class Question(models.TextChoices):
    SAME = "same", _("Is this the same purchase?")
    INVOICE = "invoice", _("Which purchases does this invoice cover?")
    PAYMENT = "payment", _("Does this payment belong to the invoice?")
    CANCELLATION = "cancellation", _("What was cancelled here?")


PENDING = (State.OPEN, State.ASKED, State.TWIN)


class Statement(models.Model):
    """An uploaded file. Nothing reaches the books until its preview is accepted."""

    class Status(models.TextChoices):
        PREVIEW = "preview", _("Not imported yet")
        IMPORTED = "imported", _("Imported")
        UNDONE = "undone", _("Import undone")

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="statements")
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    file = models.FileField(max_length=200)
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    status = models.CharField(max_length=20, choices=Status, default=Status.PREVIEW)
    mapping = models.JSONField(null=True)  # the owner's, for this file
    source = models.CharField(max_length=20, choices=Source, blank=True)
    row_count = models.PositiveIntegerField(default=0)
    new_count = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)  # [row number, code, value]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("statement", args=[self.shop_id, self.pk])

    def read_bytes(self) -> bytes:
        with self.file.storage.open(str(self.file.name)) as file:
            return bytes(file.read())


class SavedMapping(models.Model):
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="saved_mappings")
    signature = models.CharField(max_length=32)  # of the header's labels
    mapping = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "signature"], name="one_mapping_a_header")]

    def __str__(self) -> str:
        return self.signature


class StatementRow(models.Model):
    """One line of a list, stored once however many files repeat it."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="statement_rows", db_index=False)
    statements = models.ManyToManyField(Statement, related_name="rows")
    key = models.CharField(max_length=32)
    source = models.CharField(max_length=20, choices=Source)
    layout = models.CharField(max_length=32)  # two rows of one layout are never one purchase
    in_hometax = models.BooleanField()
    channel = models.CharField(max_length=20, choices=Channel, blank=True)

    day = models.DateField()
    time = models.TimeField(null=True)
    merchant = models.CharField(max_length=200, blank=True)
    amount_krw = models.BigIntegerField()  # a cancellation's is negative; the parts below never are
    supply_krw = models.BigIntegerField(null=True)
    vat_krw = models.BigIntegerField(null=True)
    tax_free_krw = models.BigIntegerField(null=True)
    evidence = models.CharField(max_length=30)
    business_number = models.CharField(max_length=10, blank=True)
    approval_number = models.CharField(max_length=40, blank=True)
    card_last4 = models.CharField(max_length=4, blank=True)
    is_only_marked = models.BooleanField(default=False)  # as cancelled: it may be the purchase and not a refund
    deductible = models.CharField(max_length=200, blank=True)
    note = models.CharField(max_length=200, blank=True)
    seller_type = models.CharField(max_length=200, blank=True)
    trade = models.CharField(max_length=200, blank=True)
    item = models.CharField(max_length=200, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    question = models.CharField(max_length=20, choices=Question, blank=True)
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="statement_rows")
    asked_entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    twin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="twins")  # or the row asked about
    refused = models.JSONField(default=list)  # what the owner said that it is not: "e12", "r7" or a question
    filled = models.JSONField(default=dict)  # field: [before, after] on its entry, so that undoing can take it back

    class Meta:
        indexes = [models.Index(fields=["shop", "state", "day"]), models.Index(fields=["shop", "day"])]
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="a_row_once")]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def facts(self) -> Facts:
        paid_by = {"card_slip": "card", "cash_receipt": "cash"}.get(self.evidence, "")
        return Facts(
            *(self.day, self.amount_krw, self.merchant, self.business_number, self.approval_number),
            *(self.time, self.card_last4, paid_by, self.evidence),
        )

    def settle(self, state: State, *, entry_id: int | None = None, twin_id: int | None = None) -> None:
        self.state, self.question, self.entry_id, self.asked_entry_id, self.twin_id = state, "", entry_id, None, twin_id


class MonthlySales(models.Model):
    """Marks an entry as one channel's whole month."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="monthly_sales")
    month = models.DateField()
    channel = models.CharField(max_length=20, choices=Channel)
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "month", "channel"], name="one_total_a_month")]

    def __str__(self) -> str:
        return f"{self.month:%Y-%m} {self.channel}"
