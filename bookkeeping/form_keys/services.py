"""Claiming a form's key, and recording what came of it. Each write is a short transaction of its own."""

import time
from datetime import timedelta

from django.utils import timezone

from bookkeeping.form_keys.models import FormKey

KEPT_FOR = timedelta(days=30)
WAIT_SECONDS = 15.0
_POLL_SECONDS = 0.1


def claim(user_id: int, key: str, fingerprint: str) -> tuple[FormKey, bool]:
    """The key's row, and whether this submission is the one that may run.

    The unique constraint picks one of two submissions that arrive together, in any thread or process. The other waits
    to learn the outcome: if the first is refused and releases the key, the second gets its turn.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        form_key, is_new = FormKey.objects.get_or_create(
            user_id=user_id, key=key, defaults={"fingerprint": fingerprint}
        )
        if is_new or form_key.state != FormKey.State.RUNNING or time.monotonic() >= deadline:
            return form_key, is_new
        time.sleep(_POLL_SECONDS)


def mark_done(form_key: FormKey, led_to: str) -> None:
    FormKey.objects.filter(pk=form_key.pk).update(state=FormKey.State.DONE, led_to=led_to)


def mark_failed(form_key: FormKey) -> None:
    FormKey.objects.filter(pk=form_key.pk).update(state=FormKey.State.FAILED)


def release(form_key: FormKey) -> None:
    """For a submission that changed nothing, so that the form can be put right and sent again."""
    form_key.delete()


def sweep() -> None:
    FormKey.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR).delete()
