import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from bookkeeping.receipts.models import Receipt
from bookkeeping.shops.models import Shop
from bookkeeping.statements.models import Statement


class Channel(models.TextChoices):
    MAIL = "mail", _("By mail")
    FOLDER = "folder", _("From the folder")


class Failure(models.TextChoices):
    """Why a check did not go through."""

    UNREACHABLE = "unreachable", _("The mail server did not answer.")
    CERTIFICATE = "certificate", _("The mail server's certificate could not be trusted.")
    SIGN_IN = "sign_in", _("The mail server refused the user name or the password.")
    NO_FOLDER = "no_folder", _("The folder is not there.")
    UNREADABLE = "unreadable", _("The folder, or a part of it, could not be read.")
    OTHER = "other", _("Something unexpected went wrong.")


class Refusal(models.TextChoices):
    """Why a whole mail or file was not opened."""

    UNLISTED = "unlisted", _("The sender is not on the list.")
    UNVERIFIED = "unverified", _("The mail server could not confirm that this sender really sent it.")
    MAIL_TOO_LARGE = "mail_too_large", _("The mail is too large. Send its files in several mails.")
    FILE_TOO_LARGE = "file_too_large", _("The file is over the limit of 30 MB.")
    TOO_COMPLEX = "too_complex", _("The mail has too many parts. Send its files in several mails.")
    NOTHING = "nothing", _("No receipt was found in it. Links, such as those of large attachments, are not opened.")
    GONE = "gone", _("It was moved, changed or deleted before it could be taken.")
    ERROR = "error", _("Something went wrong each time that it was read.")


def new_code() -> str:
    return secrets.token_hex(5)


class Inlet(models.Model):
    """A shop's end of one channel, and how its last check went."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="inlets")
    channel = models.CharField(max_length=10, choices=Channel)
    code = models.CharField(max_length=20, default=new_code, unique=True)  # of a plus address; nobody chooses it
    checked_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    succeeded_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "channel"], name="one_inlet_a_channel")]

    def __str__(self) -> str:
        return f"{self.channel} #{self.shop_id}"


class Sender(models.Model):
    """An address whose mail the shop accepts."""

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="senders")
    address = models.EmailField()  # in lower case

    class Meta:
        ordering = ["address"]
        constraints = [models.UniqueConstraint(fields=["shop", "address"], name="a_sender_once")]

    def __str__(self) -> str:
        return self.address


class Arrival(models.Model):
    """One mail, or one version of a file in the folder. The row is what keeps it from being taken twice."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        OPENED = "opened"
        REFUSED = "refused"

    shop = models.ForeignKey(Shop, models.CASCADE, related_name="arrivals")
    channel = models.CharField(max_length=10, choices=Channel)
    key = models.CharField(max_length=64)  # a hash of what tells it from any other, without its contents
    name = models.CharField(max_length=255)  # the subject, or the path within the shop's folder
    sender = models.CharField(max_length=254, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    refusal = models.CharField(max_length=20, choices=Refusal, blank=True)
    is_vouched_for = models.BooleanField(default=False)  # a person said that the sender is genuine
    is_acknowledged = models.BooleanField(default=False)  # a person has seen what was refused of it
    tries = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "channel"])]
        constraints = [models.UniqueConstraint(fields=["shop", "channel", "key"], name="an_arrival_once")]

    def __str__(self) -> str:
        return self.name


class ArrivedFile(models.Model):
    """What became of one file of an arrival. ``receipts.checks`` reads it, to know that a receipt came by itself."""

    class Outcome(models.TextChoices):
        RECEIPT = "receipt"
        STATEMENT = "statement"
        KNOWN = "known"
        DECORATION = "decoration"
        REFUSED = "refused"

    arrival = models.ForeignKey(Arrival, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    outcome = models.CharField(max_length=10, choices=Outcome)
    refusal = models.TextField(blank=True)
    receipt = models.ForeignKey(Receipt, models.SET_NULL, null=True, related_name="arrived_files")
    statement = models.ForeignKey(Statement, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["arrival", "sha256"], name="an_arrived_file_once")]

    def __str__(self) -> str:
        return self.name
