"""The IMAP server. Folders are opened read-only and fetched with PEEK, so nothing in them is deleted or flagged."""

import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from bookkeeping.arrivals.inlets import CheckError
from bookkeeping.arrivals.mail.headers import Heading, heading_of
from bookkeeping.arrivals.models import Failure

TIMEOUT_SECONDS = 30
_MOST_HEADER_BYTES = 64 * 1024


class Server:
    """Every method raises CheckError if the server fails."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def open_folder(self, name: str) -> int:
        """Returns its UIDVALIDITY. When that changes, the numbers of its messages mean other messages."""
        with _failing_as(Failure.NO_FOLDER):
            return int(self._client.select_folder(name, readonly=True)[b"UIDVALIDITY"])

    def uids(self) -> list[int]:
        with _failing_as(Failure.UNREADABLE):
            return sorted(self._client.search("ALL"))

    def headings(self, uids: Sequence[int]) -> dict[int, Heading]:
        with _failing_as(Failure.UNREADABLE):
            fetched = self._client.fetch(uids, ["RFC822.SIZE", f"BODY.PEEK[HEADER]<0.{_MOST_HEADER_BYTES}>"])
        return {
            uid: heading_of(header, int(items[b"RFC822.SIZE"]))
            for uid, items in fetched.items()
            if (header := items.get(b"BODY[HEADER]<0>")) is not None
        }

    def download(self, uid: int) -> bytes | None:
        """None if it was deleted meanwhile."""
        with _failing_as(Failure.UNREADABLE):
            data: bytes | None = self._client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")
        return data


@contextmanager
def connect() -> Iterator[Server]:
    with _failing_as(Failure.UNREACHABLE):
        context = ssl.create_default_context(cafile=settings.IMAP_CA or None)
        client = IMAPClient(settings.IMAP_HOST, settings.IMAP_PORT, ssl_context=context, timeout=TIMEOUT_SECONDS)
    with client:
        with _failing_as(Failure.SIGN_IN):
            client.login(settings.IMAP_USER, settings.IMAP_PASSWORD)
        yield Server(client)


@contextmanager
def _failing_as(refused: Failure) -> Iterator[None]:
    """``refused`` is what it means when the server answers no."""
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise CheckError(Failure.CERTIFICATE, error.verify_message) from error
    except (OSError, IMAPClientAbortError) as error:
        raise CheckError(Failure.UNREACHABLE, error) from error
    except (LoginError, UnicodeEncodeError):
        raise CheckError(refused) from None  # their text may hold the password
    except IMAPClientError as error:
        raise CheckError(refused, error) from error
