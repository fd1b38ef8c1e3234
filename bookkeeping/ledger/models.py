from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.values import SIGNED_FIELDS, EntryValues
from bookkeeping.shops.models import Shop, User


class Kind(models.TextChoices):
    PURCHASE = "purchase", _("Purchase")
    REFUND = "refund", _("Refund")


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


class Basis(models.TextChoices):
    """Where an entry's total came from."""

    PRINTED = "printed", _("The printed total agreed with the rest of the receipt.")
    ITEM_SUM = "item_sum", _("No total was printed, so the sum of the items was booked.")
    PERSON = "person", _("A person checked this total.")


class EntryQuerySet(models.QuerySet["Entry"]):
    def live(self) -> "EntryQuerySet":
        return self.filter(is_void=False)


class Entry(models.Model):
    """The newest revision, as columns. A refund's amounts are negative, so that every total is a plain sum."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="entries")
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    revision = models.PositiveIntegerField(default=0)
    basis = models.CharField(max_length=20, choices=Basis)
    is_void = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False)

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

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["shop", "purchased_on"]), models.Index(fields=["shop", "approval_number"])]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="purchase", total_krw__gte=0) | Q(kind="refund", total_krw__lte=0),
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

    def take(self, values: EntryValues) -> None:
        for name, value in values.model_dump().items():
            setattr(self, name, value * values.sign if name in SIGNED_FIELDS and value else value)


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
