"""The files to take from a mail.

A mail whose own text names money is a receipt, and stays whole: a shop's mail and the PDF on it are one purchase, and
its subject may say that this was cancelled. Any other mail is an envelope, and each file in it is taken by itself. So
is one that holds a list, an invoice or another mail, since its text only announces those.
"""

import base64
import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.policy import Compat32
from typing import NamedTuple, cast

from django.utils.translation import gettext as _

from bookkeeping.arrivals.mail.headers import readable
from bookkeeping.arrivals.models import Refusal
from bookkeeping.arrivals.queue import ArrivalRefusedError
from bookkeeping.arrivals.taking import File
from bookkeeping.receipts.intake import MAX_FILES
from extraction import imaging
from extraction.errors import BadFileError
from extraction.imaging import electronic, html_text, pdf, raster, text_pages
from extraction.ocr.types import OcrPage
from extraction.statements import file_kinds

_MOST_BOUNDARIES = 2_000
_DEEPEST_FORWARD = 8
_SIGNATURES = ("pkcs7-signature", "pgp-signature", "vcard")  # ends of media types
_LOGO_SIDE = 200
_LOGO_PIXELS = 60_000
_BANNER_PIXELS = 500_000  # less than a photo that a mail app has shrunk to 1280 by 720
_BANNER_SHAPE = 1.5  # wider than a camera's picture, like a name card
# Naver and Daum put a link in place of a large attachment, and so does Gmail.
_LINKED_FILE = re.compile(rb"//bigfile\.|/bigfile/|gmail_drive_chip")
_LINKED_FILE_TITLES = [title.encode(code) for title in ("대용량 첨부", "대용량첨부") for code in ("utf-8", "cp949")]


class _Verbatim(Compat32):
    """Keeps the bytes of a header that was sent unencoded, as old Korean mailers do. ``readable`` decodes them."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value.encode("ascii", "surrogateescape").decode("latin-1")


_VERBATIM = _Verbatim(max_line_length=None)


class _Part(NamedTuple):
    source: Message
    name: str
    data: bytes

    @property
    def is_text(self) -> bool:
        is_attached = self.source.get_filename() or self.source.get_content_disposition() == "attachment"
        return self.source.get_content_type() in ("text/plain", electronic.HTML) and not is_attached

    @property
    def is_mail(self) -> bool:
        return not self.is_text and electronic.media_type(self.data) == electronic.MAIL

    @property
    def is_inline(self) -> bool:
        return "Content-ID" in self.source and self.source.get_content_disposition() != "attachment"


def files_of(mail: bytes) -> list[File]:
    """Raises ArrivalRefusedError."""
    try:
        files = _files_of(mail, depth=0)
    except RecursionError:
        raise ArrivalRefusedError(Refusal.TOO_COMPLEX) from None
    if len(files) > MAX_FILES:
        raise ArrivalRefusedError(Refusal.TOO_COMPLEX)
    if _has_nothing(files):
        raise ArrivalRefusedError(Refusal.NOTHING)
    return files


def _has_nothing(files: list[File]) -> bool:
    return all(file.is_decoration or file.refusal for file in files)


def _files_of(mail: bytes, depth: int) -> list[File]:
    if depth > _DEEPEST_FORWARD or mail.count(b"\n--") > _MOST_BOUNDARIES:
        raise ArrivalRefusedError(Refusal.TOO_COMPLEX)
    message = email.message_from_bytes(mail, policy=_VERBATIM)
    title = readable(message.get("Subject", "")) or "mail"
    parts = [part for part in _parts_of(message, title) if part.data.strip()]
    texts = _richest([part for part in parts if part.is_text])
    mails = [part for part in parts if part.is_mail]
    attached = [part for part in parts if not part.is_text and not part.is_mail]
    lists = [part for part in attached if file_kinds.is_statement(part.data)]
    lists = lists or [part for part in texts if file_kinds.is_statement(part.data)]
    others = [part for part in attached if part not in lists]

    files = [File(part.name, part.data) for part in lists]
    for part in mails:
        inner = _files_of(part.data, depth + 1)
        files += [File(part.name, part.data, refusal=str(Refusal.NOTHING.label))] if _has_nothing(inner) else inner
    loose = others + _embedded_pictures(texts)
    if not lists and not mails:
        if _is_a_receipt(mail):
            files.append(File(f"{title}.eml", mail))
            loose = _not_read_with(mail, loose)
        # A locked or damaged attachment keeps the whole from being read, but must not cost the text.
        elif others and not message.defects and _is_a_receipt(text := _without(others, message)):
            files.append(File(f"{title}.eml", text))
    return files + _loose_files(loose, has_more=not _has_nothing(files)) + _linked_files(texts)


def _parts_of(part: Message, title: str) -> Iterator[_Part]:
    """An attached mail is one part."""
    if part.get_content_type().endswith(_SIGNATURES):
        return
    name = readable(part.get_filename() or "") or title
    if not part.is_multipart():
        yield _Part(part, name, cast(bytes, part.get_payload(decode=True)))
        return
    for inner in cast(list[Message], part.get_payload()):
        if part.get_content_type() != electronic.MAIL:
            yield from _parts_of(inner, title)
        elif part.get("Content-Transfer-Encoding", "").strip().lower() == "base64":  # against the standard, but done
            yield _Part(part, name, base64.b64decode(_as_bytes(inner)))
        else:
            yield _Part(part, name, _as_bytes(inner))


def _as_bytes(message: Message) -> bytes:
    return message.as_bytes()


def _richest(texts: list[_Part]) -> list[_Part]:
    return [part for part in texts if part.source.get_content_type() == electronic.HTML] or texts


def _without(parts: list[_Part], message: Message) -> bytes:
    for part in parts:
        part.source.set_payload("")
    return _as_bytes(message)


def _is_a_receipt(mail: bytes) -> bool:
    """Beside an attachment, ``pages_of`` keeps the text only if it names money or a cancellation."""
    if len(mail) > imaging.MAX_FILE_BYTES or electronic.media_type(mail) != electronic.MAIL:
        return False
    try:
        pages = electronic.pages_of(mail)
    except BadFileError:
        return False
    texts = [page for page in pages if isinstance(page, OcrPage)]
    if len(texts) < len(pages):
        return bool(texts)
    return any(text_pages.names_money(" ".join(line.text for line in page.lines)) for page in texts)


def _not_read_with(mail: bytes, parts: list[_Part]) -> list[_Part]:
    """The reader leaves out a small or wide picture in a mail's text, which may yet be a photo of a receipt."""
    read = {page.file for page in electronic.pages_of(mail) if isinstance(page, electronic.FilePage)}
    documents = [part for part in parts if pdf.is_pdf(part.data) or electronic.media_type(part.data)]
    return [part for part in parts if part.data not in read and part not in documents]


def _linked_files(texts: list[_Part]) -> list[File]:
    """One note for them all, since the mail's other files would make it look complete."""
    text = b"".join(part.data for part in texts)
    if not (_LINKED_FILE.search(text) or any(title in text for title in _LINKED_FILE_TITLES)):
        return []
    refusal = _("It came as a link, and links are not opened. Download the file and upload it.")
    return [File(_("Large attachment"), b"", refusal=refusal)]


def _embedded_pictures(texts: list[_Part]) -> list[_Part]:
    """Webmail puts a pasted picture into the HTML itself."""
    pictures = []
    for part in texts:
        if part.source.get_content_type() == electronic.HTML:
            with suppress(BadFileError):
                page = html_text.parse(part.data.decode("latin-1"))
                pictures += [part._replace(data=data) for data in html_text.embedded_pictures(page)]
    return pictures


def _loose_files(parts: list[_Part], *, has_more: bool) -> list[File]:
    """A wide picture within the text is a banner or a name card, unless the mail has nothing else."""
    has_more = has_more or any(not _is_logo(part) and not _is_banner(part) for part in parts)
    return [File(part.name, part.data, _is_logo(part) or (has_more and _is_banner(part))) for part in parts]


def _is_logo(part: _Part) -> bool:
    if size := _size_of(part.data):
        return min(size) < _LOGO_SIDE or size[0] * size[1] < _LOGO_PIXELS
    return part.is_inline and part.source.get_content_type() in ("image/gif", "image/svg+xml")


def _is_banner(part: _Part) -> bool:
    size = _size_of(part.data)
    if size is None or not (part.is_inline or part.is_text):
        return False
    width, height = size
    return width > _BANNER_SHAPE * height and width * height < _BANNER_PIXELS


def _size_of(data: bytes) -> tuple[int, int] | None:
    try:
        return raster.size(data)
    except BadFileError:
        return None
