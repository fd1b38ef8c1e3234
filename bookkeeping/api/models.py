from django.db import models

from bookkeeping.ledger.models import Entry
from bookkeeping.receipts.models import Receipt, Upload
from bookkeeping.shops.models import RIGHTS, Membership, Role, Shop, User


class Token(models.Model):
    """It goes with its membership, so inviting the person again does not bring it back."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    role = models.CharField(max_length=20)
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    last4 = models.CharField(max_length=4)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True)
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")  # that its next file may join

    def __str__(self) -> str:
        return self.name

    @property
    def shop(self) -> Shop:
        return self.member.shop

    @property
    def user(self) -> User:
        return self.member.user

    @property
    def rights(self) -> frozenset[str]:
        return RIGHTS[self.role] & self.member.rights

    @property
    def role_label(self) -> str:
        return str(Role(self.role).label)


class UploadKey(models.Model):
    """An Idempotency-Key, and the receipt that it was first answered with."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="upload_keys", db_index=False)
    key = models.CharField(max_length=255)
    receipt = models.ForeignKey(Receipt, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_receipt_a_key")]

    def __str__(self) -> str:
        return self.key


class EntryKey(models.Model):
    """An Idempotency-Key, and the entry that it posted."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="entry_keys", db_index=False)
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)  # of the values that came with it
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_entry_a_key")]

    def __str__(self) -> str:
        return self.key
