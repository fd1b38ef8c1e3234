"""What is known of a message before it is downloaded."""

import hashlib
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.parser import HeaderParser
from email.utils import getaddresses
from typing import NamedTuple

from bookkeeping.arrivals.mail.authentication import is_in_doubt
from bookkeeping.arrivals.taking import storable

_IDENTIFYING = ("Message-ID", "Date", "From", "To", "Subject")
_RECIPIENTS = ("Delivered-To", "X-Original-To", "Envelope-To", "To", "Cc", "Resent-To")
_LONGEST_ADDRESS = 254


class Heading(NamedTuple):
    key: str  # stays the same when the server numbers its messages anew
    size: int
    subject: str
    sender: str  # empty unless it names exactly one
    recipients: frozenset[str]
    is_sender_in_doubt: bool


def heading_of(header: bytes, size: int) -> Heading:
    message = HeaderParser().parsestr(header.decode("latin-1"))  # each byte stays as it is, for ``readable``
    identity = repr([size, *(message.get_all(name) for name in _IDENTIFYING)])
    senders = _addresses(message.get_all("From", []))
    sender = senders[0] if len(senders) == 1 else ""
    return Heading(
        key=hashlib.sha256(identity.encode()).hexdigest(),
        size=size,
        subject=readable(message.get("Subject", "")),
        sender=sender,
        recipients=frozenset(_addresses([value for name in _RECIPIENTS for value in message.get_all(name, [])])),
        is_sender_in_doubt=is_in_doubt(sender, message.get_all("Authentication-Results", [])),
    )


def readable(value: str) -> str:
    """A subject or a file's name. Korean mail often names the wrong encoding, or folds a line within a syllable."""
    with suppress(HeaderParseError, UnicodeError):
        pieces = [piece for piece, _charset in decode_header(value)]
        data = b"".join(piece.encode("latin-1") if isinstance(piece, str) else piece for piece in pieces)
        try:
            value = data.decode()
        except UnicodeDecodeError:
            value = data.decode("cp949", errors="replace")
    return storable(value)


def _addresses(values: list[str]) -> list[str]:
    """One header at a time, since a malformed one makes ``getaddresses`` drop all that it was given."""
    found = []
    for value in values:
        with suppress(RecursionError):  # brackets within brackets
            found += [storable(address).lower() for _name, address in getaddresses([value])]
    return [address for address in found if "@" in address and len(address) <= _LONGEST_ADDRESS]
