from datetime import datetime, timedelta
from pathlib import Path

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookkeeping.backups.encryption import Cipher
from bookkeeping.backups.folder import BackupFolder

OVERDUE_AFTER = timedelta(days=7)


class Failure(models.TextChoices):
    ABSENT = "absent", _("The backup folder cannot be found. Is its disk plugged in?")
    FULL = "full", _("There is no room left on the disk.")
    REFUSED = "refused", _("The backup folder cannot be written to.")
    OTHER = "other", _("Something went wrong. The server's log has the details.")


class BackupPlan(models.Model):
    """Where this installation backs up each day, and how that went. There is one row at most."""

    ID = 1

    path = models.TextField(blank=True)  # empty while daily backups are off
    chosen_at = models.DateTimeField(null=True)
    key = models.TextField(blank=True)  # it opens nothing that this database does not hold in the clear
    locked_key = models.BinaryField(default=b"")

    is_wanted_now = models.BooleanField(default=False)
    started_at = models.DateTimeField(null=True)
    is_running = models.BooleanField(default=False)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    succeeded_at = models.DateTimeField(null=True)  # in this folder
    last_good_at = models.DateTimeField(null=True)  # anywhere, also by ``jangbu backup``
    lost_files = models.JSONField(default=list)  # stored names with no sound copy, here or in the backup
    loss_noticed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.path

    @classmethod
    def current(cls) -> "BackupPlan":
        return cls.objects.first() or cls(pk=cls.ID)

    @property
    def folder(self) -> BackupFolder:
        return BackupFolder(Path(self.path), Cipher(self.key))

    @property
    def is_overdue(self) -> bool:
        if self.last_good_at is None and self.failure:
            return True
        since = self.last_good_at or self.chosen_at
        return since is not None and abs(timezone.now() - since) > OVERDUE_AFTER

    def outcome_of_success(self, began: datetime, lost_files: list[str]) -> dict[str, object]:
        """The values to store after a backup of either kind."""
        has_new_loss = not set(lost_files) <= set(self.lost_files)
        noticed_at = began if has_new_loss else self.loss_noticed_at
        return {"last_good_at": began, "lost_files": lost_files, "loss_noticed_at": noticed_at}

    @property
    def has_new_losses(self) -> bool:
        """The home page tells of them for a week, since the owner may have no way to put them back."""
        return bool(self.lost_files and self.loss_noticed_at and timezone.now() - self.loss_noticed_at < OVERDUE_AFTER)
