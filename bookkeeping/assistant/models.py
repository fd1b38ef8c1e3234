from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.models import Entry
from bookkeeping.shops.models import Shop, User
from extraction.llm.run import Run


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"  # for approval
    DONE = "done"
    HANDED_OFF = "handed_off"
    STOPPED = "stopped"  # before the model was asked, or by the next question


BUSY = (Status.QUEUED, Status.RUNNING)


class Turn(models.Model):
    """One question and all that followed from it. A member's turns in a shop are one thread."""

    shop = models.ForeignKey(Shop, models.PROTECT, related_name="turns", verbose_name=_("Shop"))
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    question = models.TextField()
    # The first of the turns that the model is shown with this one; null if it starts afresh.
    continues = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    stored_run = models.TextField()  # not JSONField: PostgreSQL would reorder the keys of signed blocks
    draft = models.TextField(blank=True)  # the reply as it streams in, for display only
    refusal = models.TextField(blank=True)
    tokens = models.PositiveBigIntegerField(default=0)

    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)  # only ever rises, so it tells a worker that it was overtaken
    interruptions = models.PositiveSmallIntegerField(default=0)
    queued_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shop", "user"], condition=Q(status__in=["queued", "running", "waiting"]), name="one_open_turn"
            )
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @cached_property
    def run(self) -> Run:
        return Run.model_validate_json(self.stored_run)

    @property
    def is_busy(self) -> bool:
        return self.status in BUSY


class Hold(models.Model):
    """A change that was previewed. It is made only after a person approves it, and only once."""

    class Action(models.TextChoices):
        ADD = "add", _("Add this entry?")
        CHANGE = "change", _("Change this entry?")
        VOID = "void", _("Void this entry?")

    token = models.CharField(max_length=40, unique=True)
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="holds")
    action = models.CharField(max_length=10, choices=Action)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")  # a new one's, once it is applied
    seen_revision = models.PositiveIntegerField(default=0)
    before = models.JSONField(null=True)
    after = models.JSONField()
    alike = models.JSONField(default=list)  # ids of the entries that a new one may repeat
    reason = models.CharField(max_length=200, blank=True)
    expires_at = models.DateTimeField()
    shown_in = models.ForeignKey(Turn, models.CASCADE, null=True, related_name="shown_holds")
    is_approved = models.BooleanField(null=True)
    applied_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.token


class AuditedCall(models.Model):
    """A call that the model asked for, whether or not it ran."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="calls")
    created_at = models.DateTimeField(_("Created"), auto_now_add=True)
    step = models.PositiveSmallIntegerField()
    position = models.PositiveSmallIntegerField()
    name = models.CharField(_("Tool"), max_length=200)
    arguments = models.TextField(_("Arguments"))
    status = models.CharField(_("Status"), max_length=20, blank=True)  # empty until it has a result
    result = models.TextField(_("Result"), blank=True)

    class Meta:
        verbose_name = _("Tool call")
        verbose_name_plural = _("Tool calls")
        constraints = [models.UniqueConstraint(fields=["turn", "step", "position"], name="a_call_once")]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Handoff(models.Model):
    turn = models.OneToOneField(Turn, models.CASCADE, related_name="handoff")
    created_at = models.DateTimeField(_("Created"), auto_now_add=True)
    reason = models.CharField(_("Cause"), max_length=20)
    summary = models.TextField(_("Summary"))
    reply = models.TextField(_("Reply"), max_length=4000, blank=True)
    replied_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    replied_at = models.DateTimeField(_("Answered"), null=True)
    reply_version = models.PositiveIntegerField(default=0)  # rises with each change, so a page can say which it showed
    is_reply_unread = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("Hand-off")
        verbose_name_plural = _("Hand-offs")

    def __str__(self) -> str:
        return f"#{self.pk}"
