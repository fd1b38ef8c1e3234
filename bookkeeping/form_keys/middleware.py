"""Lets each key through once.

The key is claimed and committed before the view runs, and the outcome is recorded after it. No transaction spans the
view, so a slow one holds no lock. A crash in between leaves a key with no outcome. Its form is never run again, since
it may have taken effect: the person is asked to check.
"""

import hashlib
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError, connection, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from bookkeeping.common.middleware import Handler
from bookkeeping.form_keys import services
from bookkeeping.form_keys.models import FormKey
from bookkeeping.form_keys.tags import FIELD_NAME

logger = logging.getLogger(__name__)

_WRITES = ("INSERT", "UPDATE", "DELETE")


@dataclass
class _Submission:
    """The one that holds its key, while its view runs."""

    form_key: FormKey
    older_messages: int
    has_committed: bool = False

    def watch_writes(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        result = execute(sql, *arguments)
        if sql.startswith(_WRITES):
            transaction.on_commit(self._note_commit)
        return result

    def _note_commit(self) -> None:
        self.has_committed = True


class FormKeyMiddleware:
    """Works in ``process_view``, and so only on requests that have passed the CSRF check."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponse], args: Any, kwargs: Any
    ) -> HttpResponse | None:
        """It calls the view itself, so it must be the last middleware."""
        if request.method != "POST" or request.user.pk is None or not request.POST.get(FIELD_NAME):
            return None
        key = hashlib.sha256(request.POST[FIELD_NAME].encode()).hexdigest()  # whatever was sent, this fits the column
        fingerprint = _fingerprint(request)
        form_key, may_run = services.claim(request.user.pk, key, fingerprint)
        if not may_run:
            return _answer_repeat(request, form_key, fingerprint)

        submission = _Submission(form_key, older_messages=len(_pending_messages(request)))
        try:
            with connection.execute_wrapper(submission.watch_writes):
                response = view(request, *args, **kwargs)
        except (Http404, PermissionDenied):
            services.release(form_key)
            raise
        except Exception:
            with suppress(DatabaseError):  # a key left running is never run again either
                services.mark_failed(form_key)
            raise
        try:
            _record_outcome(request, submission, response)
        except DatabaseError:
            logger.exception("A form's outcome could not be recorded.")  # the person must still get the answer
        return response


def _record_outcome(request: HttpRequest, submission: _Submission, response: HttpResponse) -> None:
    """A redirect took effect, unless it carries an error message, which is how a refusal is shown.

    A page is usually the form again, with its errors. It took effect only if the view committed a write, as the page
    that shows a new API token does.
    """
    led_to = response.get("Location") or response.get("HX-Redirect") or ""
    if led_to:
        new_messages = _pending_messages(request)[submission.older_messages :]
        took_effect = all(message.level < messages.ERROR for message in new_messages)
    else:
        took_effect = submission.has_committed
    if took_effect:
        services.mark_done(submission.form_key, led_to)
    else:
        services.release(submission.form_key)


def _answer_repeat(request: HttpRequest, first: FormKey, fingerprint: str) -> HttpResponse:
    destination = _page_of_the_form(request)
    if first.state != FormKey.State.DONE:
        warning = _(
            "This form was already sent, but we cannot tell yet whether it was saved. "
            "Nothing was saved this time. Check before you enter it again."
        )
        messages.warning(request, warning)
    elif first.fingerprint != fingerprint:
        error = _(
            "This form was already sent once with other contents, so nothing was saved this time. "
            "Edit what was saved, or fill in the form again."
        )
        messages.error(request, error)
    else:
        messages.info(request, _("This form was already sent, and took effect only once."))
        destination = first.led_to or destination
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(destination)
    return HttpResponseRedirect(destination)


def _page_of_the_form(request: HttpRequest) -> str:
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, {request.get_host()}) else reverse("home")


def _pending_messages(request: HttpRequest) -> list[Message]:
    storage: Any = messages.get_messages(request)
    pending = list(storage)
    for message in pending:
        message.message = str(message.message)  # Django does this only for those that nobody has looked at
    storage.used = False  # looking at them must not clear them
    return pending


def _fingerprint(request: HttpRequest) -> str:
    """Keyed with the server's secret, since a form may hold a password."""
    fields = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
    files = {name: [_checksum(file) for file in files] for name, files in request.FILES.lists()}
    contents = json.dumps([request.get_full_path(), fields, files], sort_keys=True)
    return salted_hmac(__name__, contents, algorithm="sha256").hexdigest()


def _checksum(file: "UploadedFile[bytes]") -> str:
    checksum = hashlib.sha256()
    for chunk in file.chunks():
        checksum.update(chunk)
    file.seek(0)
    return checksum.hexdigest()
