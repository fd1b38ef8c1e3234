"""Checks the mailbox.

No place in a folder is stored. After a start or a new UIDVALIDITY every header is read again, and the arrivals in the
database say which messages are new. So a restored backup takes again just the mail that it lacks.
"""

import logging
from contextlib import ExitStack
from functools import partial

from django.conf import settings

from bookkeeping.arrivals import inlets, queue
from bookkeeping.arrivals.inlets import CheckError
from bookkeeping.arrivals.mail import contents, routing
from bookkeeping.arrivals.mail.headers import Heading
from bookkeeping.arrivals.mail.server import Server, connect
from bookkeeping.arrivals.models import Arrival, Channel, Failure, Inlet, Refusal
from bookkeeping.arrivals.queue import ArrivalRefusedError
from bookkeeping.arrivals.taking import File

logger = logging.getLogger(__name__)

MAX_MAIL_BYTES = 45 * 1024 * 1024  # a file of 30 MB, encoded for mail
HEADINGS_AT_ONCE = 200


class Mailbox:
    def __init__(self) -> None:
        self._folders: dict[str, _Folder] = {}

    def check(self) -> float:
        """Returns the seconds until the next check."""
        remaining = routing.by_folder(inlets.served(Channel.MAIL, settings.IMAP_SHOP))
        while remaining:
            with ExitStack() as stack:
                try:
                    server = stack.enter_context(connect())
                except Exception as error:
                    _record_failure([inlet for served in remaining.values() for inlet in served], error)
                    break
                self._check_folders(server, remaining)
        return float(settings.IMAP_SECONDS)

    def _check_folders(self, server: Server, remaining: dict[str, list[Inlet]]) -> None:
        """Takes each out of ``remaining``. Stops at a failure that may have cost the connection."""
        while remaining:
            name, served = remaining.popitem()
            try:
                self._open(server, name).check(server, served)
            except Exception as error:
                if _record_failure(served, error) != Failure.NO_FOLDER:
                    return
            else:
                inlets.record_check(served)

    def _open(self, server: Server, name: str) -> "_Folder":
        validity = server.open_folder(name)
        if name not in self._folders or self._folders[name].validity != validity:
            self._folders[name] = _Folder(validity)
        return self._folders[name]


class _Folder:
    """What has been seen of one folder under one UIDVALIDITY."""

    def __init__(self, validity: int) -> None:
        self.validity = validity
        self._headings: dict[int, Heading] = {}
        self._suspects: list[int] = []  # their batch failed, so they are asked for one by one, after all else

    def check(self, server: Server, served: list[Inlet]) -> None:
        waited_before = queue.waiting(served, Channel.MAIL)
        uids = server.uids()
        self._headings = {uid: self._headings[uid] for uid in uids if uid in self._headings}
        suspects = set(self._suspects)
        unseen = [uid for uid in uids if uid not in self._headings and uid not in suspects]
        for start in range(0, len(unseen), HEADINGS_AT_ONCE):
            self._look_at(unseen[start : start + HEADINGS_AT_ONCE], server, served)

        uid_by_key = {heading.key: uid for uid, heading in self._headings.items()}
        for arrival in queue.waiting(served, Channel.MAIL):
            if (uid := uid_by_key.get(arrival.key)) and uid in self._headings:
                queue.take(arrival, partial(self._fetch, server, uid))

        if not self._suspects:
            queue.give_up_missing(waited_before, uid_by_key)
        while self._suspects:
            self._look_at([self._suspects.pop(0)], server, served)

    def _look_at(self, uids: list[int], server: Server, served: list[Inlet]) -> None:
        try:
            headings = server.headings(uids)
        except Exception:
            self._suspects += uids
            raise
        for inlet in served:
            own = [heading for _uid, heading in sorted(headings.items()) if routing.is_for(inlet, heading)]
            queue.register(inlet, [Arrival(key=each.key, name=each.subject, sender=each.sender) for each in own])
        self._headings |= headings

    def _fetch(self, server: Server, uid: int, arrival: Arrival) -> list[File]:
        heading = self._headings[uid]
        if not arrival.shop.senders.filter(address=heading.sender).exists():
            raise ArrivalRefusedError(Refusal.UNLISTED)
        if heading.is_sender_in_doubt and not arrival.is_vouched_for:
            raise ArrivalRefusedError(Refusal.UNVERIFIED)
        if heading.size > MAX_MAIL_BYTES:
            raise ArrivalRefusedError(Refusal.MAIL_TOO_LARGE)
        mail = server.download(uid)
        if mail is None:
            del self._headings[uid]  # if it is there after all, it is seen anew
            raise ArrivalRefusedError(Refusal.GONE)
        return contents.files_of(mail)


def _record_failure(served: list[Inlet], error: Exception) -> Failure:
    failure = error.failure if isinstance(error, CheckError) else Failure.OTHER
    if any(inlet.failure != failure for inlet in served):
        logger.warning("The mailbox could not be checked: %s", error, exc_info=failure == Failure.OTHER)
    inlets.record_check(served, failure)
    return failure
