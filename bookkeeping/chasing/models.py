import secrets

from django.db import models
from django.urls import reverse

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt, Upload
from bookkeeping.shops.models import Membership, Shop, User

LONGEST_NOTE = 500


def new_salt() -> str:
    return secrets.token_hex(16)


class EvidenceRequest(models.Model):
    """Purchases whose papers were asked for with one link. The link is not stored: see ``links``."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="evidence_requests")
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    member = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")  # null: the maker has left
    made_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    withdrawn_at = models.DateTimeField(null=True)
    salt = models.CharField(max_length=32, default=new_salt)
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")  # made with the first photo

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("evidence_request", args=[self.shop_id, self.pk])


class AskedPurchase(models.Model):
    """With the day, seller and amount as they were when asked. The link shows these, and never reads the entry."""

    request = models.ForeignKey(EvidenceRequest, models.CASCADE, related_name="purchases")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="times_asked")
    day = models.DateField()
    seller = models.CharField(max_length=200, blank=True)
    total_krw = models.BigIntegerField()
    answered_at = models.DateTimeField(null=True)  # of the latest photo or note

    class Meta:
        ordering = ["day", "pk"]
        constraints = [models.UniqueConstraint(fields=["request", "entry"], name="a_purchase_once_a_request")]

    def __str__(self) -> str:
        return f"#{self.pk}"


class SentPhoto(models.Model):
    """``receipts.requested`` reads this through the entry, to know which purchase the photo was sent for."""

    purchase = models.ForeignKey(AskedPurchase, models.CASCADE, related_name="photos")
    receipt = models.ForeignKey(Receipt, models.CASCADE, related_name="sendings")
    sent_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["purchase", "receipt"], name="a_photo_once_a_purchase")]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def other_total_krw(self) -> int | None:
        """The total that was read, if it is not the one that was asked about."""
        reading = self.receipt.reading
        total_krw = reading.result.receipt.total_krw if reading else None
        return total_krw if total_krw != self.purchase.total_krw else None

    @property
    def is_with_another_purchase(self) -> bool:
        """A transfer that gave way to the photo's own entry is void, and so is not another purchase."""
        entry = self.receipt.entry
        return entry is not None and entry != self.purchase.entry and not self.purchase.entry.is_void


class Note(models.Model):
    """Never rewritten: a second note comes after the first."""

    purchase = models.ForeignKey(AskedPurchase, models.CASCADE, related_name="notes")
    text = models.CharField(max_length=LONGEST_NOTE)
    sent_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"#{self.pk}"
