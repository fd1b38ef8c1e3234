from django.conf import settings
from django.db import models


class FormKey(models.Model):
    """A form that was sent. It belongs to a person and not to a shop, so no shop's export holds it."""

    class State(models.TextChoices):
        RUNNING = "running"  # or its process was killed
        DONE = "done"
        FAILED = "failed"  # with a server error, before or after its effect

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)  # of the address, fields and files that came with the key
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    led_to = models.TextField(blank=True)  # empty if the answer was a page and not a redirect
    sent_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_submission_a_key")]

    def __str__(self) -> str:
        return f"#{self.pk} {self.state}"
