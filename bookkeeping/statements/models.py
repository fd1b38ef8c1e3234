from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bookkeeping.common import lost_files
from bookkeeping.ledger.models import Channel, Entry
from bookkeeping.reconciliation.comparison import MatchKey
from bookkeeping.shops.models import Shop, User


class Source(models.TextChoices):
    CARD = "card", _("Card company's list")
    HOMETAX_CARD = "hometax_card", _("Hometax card list")
    CASH_RECEIPT = "cash_receipt", _("Cash-receipt list")
    INVOICE = "invoice", _("Invoice list")
    SALES = "sales", _("Sales list")
    BANK = "bank", _("Bank account's list")


class State(models.TextChoices):
    OPEN = "open"  # spending with no receipt, not in the ledger
    ASKED = "asked"
    LINKED = "linked"
    TWIN = "twin"  # a duplicate of another list's row, which leads both and waits or is left out
    ASIDE = "aside"  # left out
    EXPLAINED = "explained"  # a bank row that needs no entry: it pays one, or is no cost and no income


class Question(models.TextChoices):
    SAME = "same", _("Is this the same purchase?")
    INVOICE = "invoice", _("Which purchases does this invoice cover?")
    PAYMENT = "payment", _("Does this payment belong to the invoice?")
    CANCELLATION = "cancellation", _("What was cancelled here?")
    DISMISSED = "dismissed", _("You left this purchase out before. Is it the same one?")
    COUNTERPARTY = "counterparty", _("What was this money for?")
    COUNTED_TWICE = "counted_twice", _("This payment is counted twice.")


WAITING = (State.OPEN, State.ASKED)
PENDING = (*WAITING, State.TWIN)
LARGE_FILE_BYTES = 256 * 1024  # some thousands of rows; a larger file is read by the worker, not in a request
_PAID_BY = {"card_slip": "card", "cash_receipt": "cash"}


class Statement(models.Model):
    """An uploaded file. Nothing reaches the books until its preview is accepted."""

    class Status(models.TextChoices):
        PREVIEW = "preview", _("Not imported yet")
        IMPORTING = "importing", _("Being imported")
        IMPORTED = "imported", _("Imported")
        UNDOING = "undoing", _("Being taken back")
        PARTIAL = "partial", _("Only partly in the books")  # taking it back was refused half way
        UNDONE = "undone", _("Import undone")

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="statements")
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    file = models.FileField(max_length=200)
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveIntegerField(default=0)  # in bytes
    status = models.CharField(max_length=20, choices=Status, default=Status.PREVIEW)
    mapping = models.JSONField(null=True)  # the owner's, for this file
    year = models.PositiveSmallIntegerField(null=True)  # the owner's, for dates that have none
    outline = models.JSONField(null=True)  # what the preview of a large file shows: see ``outlines``
    refusal = models.TextField(blank=True)  # why the worker could not import it, or take it back
    source = models.CharField(max_length=20, choices=Source, blank=True)
    row_count = models.PositiveIntegerField(default=0)
    new_count = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)  # [row number, code, value]
    checks = models.JSONField(default=list)  # [kind, stated, read, row number]
    lists = models.JSONField(default=list)  # whose rows it has, and for which months: see ``coverage``

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("statement", args=[self.shop_id, self.pk])

    @property
    def is_large(self) -> bool:
        return self.size > LARGE_FILE_BYTES

    def read_bytes(self) -> bytes:
        """Raises LostFileError."""
        return lost_files.read_sound(str(self.file.name), self.sha256)

    def file_loss(self) -> lost_files.LostFileError | None:
        return lost_files.loss_of(str(self.file.name), self.sha256)


class OpenedCopy(models.Model):
    """A locked file's cells, kept until it is imported, so that its password is never stored."""

    statement = models.OneToOneField(Statement, models.CASCADE, primary_key=True, related_name="+")
    sheets = models.TextField()  # packed by ``opening``

    def __str__(self) -> str:
        return f"#{self.pk}"


class Job(models.Model):
    """What the worker has yet to do with a statement. The row goes when the work is done: see ``queue``."""

    class Kind(models.TextChoices):
        READ = "read"  # for the preview
        IMPORT = "import"
        ROLL_BACK = "roll_back"  # an import that was refused half way
        UNDO = "undo"

    statement = models.OneToOneField(Statement, models.CASCADE, related_name="job")
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    language = models.CharField(max_length=10)  # of the request, for refusals and the reasons of revisions
    answers = models.JSONField(default=dict)  # the fields of ``Answers``

    fingerprint = models.CharField(max_length=64, blank=True)  # of the rows that ``done_count`` counts into
    done_count = models.PositiveIntegerField(default=0)
    total_count = models.PositiveIntegerField(default=0)

    attempt = models.PositiveIntegerField(default=0)
    tries = models.PositiveIntegerField(default=0)  # since a batch was last stored
    lease_until = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} #{self.statement_id}"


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
    holder_number = models.CharField(max_length=10, blank=True)  # the shop's own, as an invoice gives it
    approval_number = models.CharField(max_length=40, blank=True)
    card_last4 = models.CharField(max_length=4, blank=True)
    is_only_marked = models.BooleanField(default=False)  # as cancelled: it may be the purchase and not a refund
    deductible = models.CharField(max_length=200, blank=True)
    note = models.CharField(max_length=200, blank=True)
    seller_type = models.CharField(max_length=200, blank=True)
    business_type = models.CharField(max_length=200, blank=True)  # 업태
    trade = models.CharField(max_length=200, blank=True)  # 업종
    item = models.CharField(max_length=200, blank=True)
    currency = models.CharField(max_length=3, blank=True)  # of a charge abroad, if the list shows it
    foreign_total = models.CharField(max_length=15, blank=True)
    is_pending = models.BooleanField(default=False)  # a card charge that may yet settle at another amount
    # Of a bank row.
    account_last4 = models.CharField(max_length=4, blank=True)
    method = models.CharField(max_length=200, blank=True)  # how the money moved, in the bank's words
    balance_krw = models.BigIntegerField(null=True)
    # Of a sale. A fee is positive when it is charged, and includes its VAT.
    fee_krw = models.BigIntegerField(null=True)
    fee_vat_krw = models.BigIntegerField(null=True)
    first_day = models.DateField(null=True)  # where the row sums several days, of which ``day`` is the last
    is_month_total = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    question = models.CharField(max_length=20, choices=Question, blank=True)
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="statement_rows")
    asked_entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    twin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="twins")  # or the row asked about
    refused = models.JSONField(default=list)  # what the owner said that it is not: "e12", "r7" or a question
    # Booking left it, since its account is not sure. That counts only while the row is open.
    needs_account = models.BooleanField(default=False)
    # What a bank row was for: see ``reconciliation.bank``. Its ``entry`` is the one that was made from it.
    counterparty = models.CharField(max_length=200, blank=True)  # the name, as rows are grouped by it
    meaning = models.CharField(max_length=40, blank=True)
    chosen_meaning = models.CharField(max_length=40, blank=True)  # by a person, for this row alone
    settled_krw = models.BigIntegerField(default=0)  # the part that pays for other records, with the row's sign
    confirmed = models.JSONField(default=list)  # what the owner said that it pays, written as in ``refused``
    # It pays its entry, an invoice or a receipt that several cards paid, and says nothing of that entry's values.
    is_payment = models.BooleanField(default=False)

    # Not stored: the keys that an earlier reading of the same line gave it. See ``identity``.
    earlier_keys: tuple[str, ...] = ()

    class Meta:
        indexes = [
            models.Index(fields=["shop", "state", "day"]),
            models.Index(fields=["shop", "day"]),
            models.Index(fields=["shop", "approval_number"]),
            # With the shop first, or else SQLite prefers another index and reads all the shop's rows.
            models.Index(fields=["shop", "entry"], condition=models.Q(entry__isnull=False), name="linked_rows"),
            models.Index(fields=["shop", "twin"], condition=models.Q(twin__isnull=False), name="duplicate_rows"),
            models.Index(fields=["shop", "day"], condition=models.Q(source="bank"), name="bank_rows"),
            models.Index(fields=["shop", "state"], condition=models.Q(needs_account=True), name="rows_without_account"),
            # These few can be related to a purchase from months away.
            models.Index(fields=["shop", "day"], condition=models.Q(amount_krw__lt=0), name="negative_rows"),
            models.Index(fields=["shop", "day"], condition=models.Q(currency__gt=""), name="foreign_rows"),
            models.Index(fields=["shop", "evidence", "day"], name="rows_by_evidence"),
            models.Index(
                fields=["shop", "holder_number"], condition=~models.Q(holder_number=""), name="rows_by_holder"
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["shop", "key"], name="a_row_once")]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def payment_method(self) -> str:
        return _PAID_BY.get(self.evidence, "")

    @property
    def facts(self) -> MatchKey:
        return MatchKey(
            purchased_on=self.day,
            total_krw=self.amount_krw,
            merchant=self.merchant,
            business_number=self.business_number,
            approval_number=self.approval_number,
            purchased_time=self.time,
            card_last4=self.card_last4,
            payment_method=self.payment_method,
            evidence=self.evidence,
            currency=self.currency,
            foreign_total=self.foreign_total,
        )

    @property
    def is_duplicate(self) -> bool:
        return self.state == State.TWIN

    @property
    def is_lead(self) -> bool:
        """Whether it stands for a purchase that has no entry of its own."""
        if self.state == State.LINKED:
            return self.is_payment and not self.twin_id
        return not self.is_duplicate

    def settle(
        self, state: State, *, entry_id: int | None = None, twin_id: int | None = None, is_payment: bool = False
    ) -> None:
        self.state = str(state)
        self.question = ""
        self.entry_id = entry_id
        self.asked_entry_id = None
        self.twin_id = twin_id
        self.is_payment = is_payment

    def ask(self, question: Question, *, entry_id: int | None = None, row_id: int | None = None) -> None:
        """About an entry, another row, or neither."""
        self.settle(State.ASKED, twin_id=row_id)
        self.question = str(question)
        self.asked_entry_id = entry_id


class MonthlySales(models.Model):
    """The total last entered for a channel's month, for released programs. The books go by ``Entry.is_month_total``."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="monthly_sales")
    month = models.DateField()
    channel = models.CharField(max_length=20, choices=Channel)
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shop", "month", "channel"], name="one_total_a_month")]

    def __str__(self) -> str:
        return f"{self.month:%Y-%m} {self.channel}"
