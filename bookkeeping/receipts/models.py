from functools import cached_property

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookkeeping.common import lost_files
from bookkeeping.ledger.models import Entry
from bookkeeping.shops.models import Shop, User
from extraction.findings import Decision, Finding
from extraction.reading import Reading as ReaderResult


class Status(models.TextChoices):
    QUEUED = "queued", _("Waiting to be read")
    READING = "reading", _("Reading")
    POSTED = "posted", _("In the ledger")
    CONFIRM = "confirm", _("Needs a check")
    RETAKE = "retake", _("Needs a new photo")
    FAILED = "failed", _("Could not be read")


class Closed(models.TextChoices):
    """Why a receipt needs nothing more. Its file and its status stay."""

    DISCARDED = "discarded", _("Set aside")
    VOIDED = "voided", _("Entry voided")
    REPLACED = "replaced", _("Replaced by a new photo")
    SPLIT = "split", _("Split into parts")
    JOINED = "joined", _("Joined with other photos")


IN_PROGRESS = (Status.QUEUED, Status.READING)
WAITING = (Status.CONFIRM, Status.RETAKE, Status.FAILED)
FILE_LOST = "file_lost"  # a failure that ends when the file is put back
# A receipt that was thrown out does not stop the same bytes from being added again.
HOLDS_ITS_BYTES = ~Q(closed_as__in=["discarded", "voided"])


class Upload(models.Model):
    """Files that were chosen together."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="uploads")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"#{self.pk}"


class ReceiptQuerySet(models.QuerySet["Receipt"]):
    def waiting(self) -> "ReceiptQuerySet":
        """For a person."""
        return self.filter(status__in=WAITING, closed_as="")

    def in_progress(self) -> "ReceiptQuerySet":
        return self.filter(status__in=IN_PROGRESS)

    def with_finding(self, code: str) -> "ReceiptQuerySet":
        return self.filter(stored_findings__icontains=f'"{code}"')


class Receipt(models.Model):
    shop = models.ForeignKey(Shop, models.PROTECT, related_name="receipts", verbose_name=_("Shop"))
    upload = models.ForeignKey(Upload, models.PROTECT, related_name="receipts")
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(_("Uploaded"), auto_now_add=True)
    # The file that this one was cut from, or the photo that it replaces.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="children")
    is_superseded = models.BooleanField(default=False)  # its parent was brought back, so it never counts again
    # A long receipt is joined from pieces, which keep their files. Its own only shows them as pages.
    is_joined = models.BooleanField(default=False)
    joined_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="pieces")
    is_sample = models.BooleanField(default=False)

    file = models.FileField(max_length=200)
    name = models.CharField(_("File"), max_length=255)
    sha256 = models.CharField(max_length=64)
    media_type = models.CharField(max_length=50)
    pages = models.PositiveSmallIntegerField()

    status = models.CharField(_("Status"), max_length=20, choices=Status, default=Status.QUEUED)
    closed_as = models.CharField(_("Closed as"), max_length=20, choices=Closed, blank=True)
    was_separated = models.BooleanField(default=False)  # from an entry, so it never again joins one unasked
    kept_choices = models.JSONField(default=dict)  # the account, memo and so on of an entry that it has lost
    outcome = models.CharField(max_length=20, choices=Status, blank=True)  # the status before any person acted
    reading = models.ForeignKey("Reading", models.SET_NULL, null=True, related_name="+")
    stored_findings = models.JSONField(default=list)  # the reading's and the app's own
    failure = models.CharField(max_length=40, blank=True)
    failure_detail = models.TextField(blank=True)

    attempt = models.PositiveIntegerField(default=0)  # only ever rises, so it tells a worker that it was overtaken
    tries = models.PositiveSmallIntegerField(default=0)  # since a person last asked for a reading
    model_waits = models.PositiveSmallIntegerField(default=0)  # likewise; times that the model was busy or down
    was_interrupted = models.BooleanField(default=False)  # so it may be what killed its worker
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    step = models.CharField(max_length=20, blank=True)

    objects = ReceiptQuerySet.as_manager()

    class Meta:
        verbose_name = _("Receipt")
        verbose_name_plural = _("Review queue")
        indexes = [
            models.Index(fields=["shop", "status"]),
            models.Index(fields=["status", "due_at"]),
            models.Index(fields=["shop", "lease_until"]),
        ]
        constraints = [
            models.UniqueConstraint(fields=["shop", "sha256"], condition=HOLDS_ITS_BYTES, name="same_bytes_once")
        ]

    def __str__(self) -> str:
        return f"#{self.pk} {self.name}"

    def get_absolute_url(self) -> str:
        return reverse("receipt", args=[self.shop_id, self.pk])

    @property
    def findings(self) -> list[Finding]:
        return [Finding.model_validate(each) for each in self.stored_findings]

    @findings.setter
    def findings(self, findings: list[Finding]) -> None:
        self.stored_findings = [each.model_dump(mode="json") for each in findings]

    @property
    def doubts(self) -> list[Finding]:
        """The findings that keep it from posting, the strictest first."""
        return [
            each for level in (Decision.RETAKE, Decision.CONFIRM) for each in self.findings if each.decision == level
        ]

    @property
    def is_waiting(self) -> bool:
        return self.status in WAITING and not self.closed_as

    @property
    def is_in_progress(self) -> bool:
        return self.status in IN_PROGRESS

    @property
    def was_uploaded_again(self) -> bool:
        """Possible only while this one is set aside or voided."""
        return self.shop.receipts.filter(HOLDS_ITS_BYTES, sha256=self.sha256).exclude(pk=self.pk).exists()

    @property
    def whole(self) -> "Receipt":
        """The long receipt that it is a piece of, or else itself."""
        return self.joined_into.whole if self.joined_into else self

    @property
    def can_be_taken_apart(self) -> bool:
        """Not while another receipt stands in its place."""
        return self.is_joined and self.closed_as in ("", Closed.DISCARDED, Closed.VOIDED) and self.pieces.exists()

    @property
    def obstacle_to_return(self) -> str | None:
        """Why a closed receipt cannot count again: its purchase would be there twice."""
        if self.joined_into_id:
            return gettext("This photo is part of a joined receipt. Undo the join first.")
        if self.is_superseded or (self.parent and self.parent.closed_as not in (Closed.SPLIT, Closed.REPLACED)):
            return gettext("The file that this came from was brought back. Use that one.")
        if self.is_joined and not self.pieces.exists():
            return gettext("This receipt was taken apart. Join its photos again instead.")
        if self.was_uploaded_again:
            return gettext("The same file has been uploaded again since. Use that one.")
        return None

    @property
    def needs_splitting(self) -> bool:
        return any(each.code == "several_purchases" for each in self.findings)

    @property
    def entry(self) -> Entry | None:
        return self.posting.entry if hasattr(self, "posting") else None

    @property
    def rotations(self) -> list[int]:
        """For each page, the turn that made it upright."""
        return list(self.reading.rotations) if self.reading else [0] * self.pages

    @property
    def page_order(self) -> list[int]:
        """From the top down. The photos of a long receipt may have come in any order."""
        found = self.reading.result.page_order if self.is_joined and self.reading else []
        return found or list(range(self.pages))

    def read_bytes(self) -> bytes:
        """Raises LostFileError."""
        return lost_files.read_sound(str(self.file.name), self.sha256)

    def file_loss(self) -> lost_files.LostFileError | None:
        return lost_files.loss_of(str(self.file.name), self.sha256)


class Reading(models.Model):
    """One reading as it was made. Never rewritten."""

    receipt = models.ForeignKey(Receipt, models.CASCADE, related_name="readings")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    engine = models.CharField(max_length=40)
    reader = models.CharField(max_length=40)
    schema_version = models.CharField(max_length=10)
    decision = models.CharField(max_length=20)
    document = models.JSONField()
    findings = models.JSONField()
    details = models.JSONField()  # the reader's whole result: boxes, support, parts, rows
    rotations = models.JSONField()
    seconds = models.JSONField()
    ocr_pages = models.JSONField()  # large, so lists defer it

    def __str__(self) -> str:
        return f"#{self.pk}"

    @cached_property
    def result(self) -> ReaderResult:
        return ReaderResult.model_validate(self.details)


class ModelCall(models.Model):
    """One round of requests to a language model, with each raw reply. Never rewritten."""

    receipt = models.ForeignKey(Receipt, models.CASCADE, related_name="model_calls", verbose_name=_("Receipt"))
    created_at = models.DateTimeField(_("Created"), auto_now_add=True, db_index=True)
    model = models.CharField(_("Model"), max_length=200)
    schema_version = models.CharField(_("Schema version"), max_length=10)
    stage = models.CharField(_("Stage reached"), max_length=20)
    tokens = models.PositiveBigIntegerField(_("Tokens"))
    seconds = models.FloatField(_("Seconds"))
    details = models.JSONField()  # a model_reader.record.Consultation

    class Meta:
        verbose_name = _("Model call")
        verbose_name_plural = _("Model calls")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Posting(models.Model):
    """A receipt's entry. The key makes the database refuse a second one."""

    receipt = models.OneToOneField(Receipt, models.CASCADE, primary_key=True, related_name="posting")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="postings")
    # What the receipt says, as an entry's values. Null: it was kept with the entry, but its reading was not checked.
    values = models.JSONField(null=True)
    day = models.DateField(null=True, db_index=True)  # of those values, to find an entry whose date was corrected

    def __str__(self) -> str:
        return f"#{self.receipt_id} → #{self.entry_id}"
