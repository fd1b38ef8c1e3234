"""An e-mail or a saved web page as pages: first those of its attachments, then its own text."""

import codecs
import email
import email.header
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, StartBoundaryNotFoundDefect
from email.message import Message
from functools import lru_cache
from typing import NamedTuple, cast

import charset_normalizer

from extraction.errors import BadFileError
from extraction.imaging import html_text, pdf, raster, text_pages
from extraction.imaging.limits import MAX_PAGES, refusal
from extraction.imaging.text_pages import TextRow
from extraction.ocr.types import OcrPage

MAIL = "message/rfc822"
HTML = "text/html"

_SNIFFED_BYTES = 32_768
_MOST_PARTS = 2_000
_MOST_LINES = 600_000  # 30 MB of attachments take 410,000
_LONGEST_SUBJECT = 200
_CUT_SHORT = (StartBoundaryNotFoundDefect, CloseBoundaryNotFoundDefect)
# Korean mail often names the wrong encoding, or EUC-KR for syllables that only its superset CP949 has.
_ENCODINGS = ["utf_8", "cp949", "utf_16", "iso2022_kr", "cp1252"]

_LOGO_SIDE = 200
_LOGO_PIXELS = 100_000
_BANNER_PIXELS = 1_000_000

_HEADER_LINE = re.compile(rb"(From |[!-9;-~]+:)")
_MAIL_HEADERS = re.compile(rb"(^|[\r\n])(from|to|date|subject|received|mime-version|content-type):", re.I)
_HTML_TAG = re.compile(rb"<(!doctype html|html|head|meta|body|table|div|p|h1|pre)[\s>]", re.I)
_FORWARDING_MARK = re.compile(r"forwarded message|original message|전달된 (메시지|메일)|원본 (메시지|메일)", re.I)
_QUOTED_HEADER = re.compile(
    r"(from|to|cc|reply-to|sent|date|subject|보낸 ?사람|받는 ?사람|참조|(보낸 ?|받은 ?)?(날짜|시간)|제목) ?:", re.I
)


class FilePage(NamedTuple):
    file: bytes  # a PDF or a picture
    number: int


Page = OcrPage | FilePage


@dataclass
class _Contents:
    subject: str = ""
    texts: list[list[TextRow]] = field(default_factory=list)
    attachments: list[bytes] = field(default_factory=list)
    pictures_in_text: list[bytes] = field(default_factory=list)


def media_type(data: bytes) -> str | None:
    """MAIL, HTML, or None for any other file."""
    # Without its mark and zeros, UTF-16 markup reads as ASCII.
    start = data[:_SNIFFED_BYTES].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"").lstrip()
    if _HEADER_LINE.match(start) and len(_MAIL_HEADERS.findall(start)) >= 2:
        return MAIL
    return HTML if start.startswith(b"<") and _HTML_TAG.search(start) else None


@lru_cache(maxsize=1)  # a reading asks for one page after another
def pages_of(data: bytes) -> tuple[Page, ...]:
    """At least one. A covering note is left out, since its date and signature are not the receipt's."""
    contents = _Contents()
    add = _add_mail if media_type(data) == MAIL else _add_web_page
    try:
        add(contents, data)
    except RecursionError:
        raise refusal("too_complex") from None
    receipts = [rows for rows in contents.texts if any(text_pages.names_money(" ".join(row)) for row in rows)]
    pages: list[Page] = []
    for file in dict.fromkeys([*contents.attachments, *contents.pictures_in_text]):
        may_be_banner = bool(receipts) and file not in contents.attachments
        pages += [FilePage(file, number) for number in range(_count_pages(file, may_be_banner))]
    if not (receipts or pages):
        receipts = [[row for rows in contents.texts for row in rows]]
    elif receipts and contents.subject:  # it may be all that says "cancelled"
        receipts[0].append([f"메일 제목: {contents.subject}"])
    for rows in receipts:
        pages += text_pages.lay_out(rows)
        if len(pages) > MAX_PAGES:
            break
    if len(pages) > MAX_PAGES:
        raise refusal("too_many_pages")
    return tuple(pages)


def _count_pages(file: bytes, may_be_banner: bool) -> int:
    """0 for a logo, a banner or another kind of file. A damaged or locked one may be the receipt, and is refused."""
    if pdf.is_pdf(file):
        return pdf.count_pages(file)
    try:
        width, height = raster.size(file)
    except BadFileError as error:
        if error.code == "unsupported":
            return 0
        raise
    is_logo = min(width, height) < _LOGO_SIDE or width * height < _LOGO_PIXELS
    is_banner = may_be_banner and width >= height and width * height < _BANNER_PIXELS
    return 0 if is_logo or is_banner else raster.describe(file)[1]


def _add_web_page(contents: _Contents, data: bytes) -> None:
    page = html_text.parse(_decoded(data))
    contents.pictures_in_text += html_text.embedded_pictures(page)
    contents.texts.append(_without_quoted_headers(html_text.rows_of(page)))


def _add_mail(contents: _Contents, data: bytes) -> None:
    if (
        data.count(b"\n--") + data.count(b"\r--") > _MOST_PARTS
        or max(data.count(b"\n"), data.count(b"\r")) > _MOST_LINES
    ):
        raise refusal("too_complex")
    if b"\0" not in data:  # no raw attachment to spoil; a space after "base64" would keep it from being decoded
        data = b"\n".join(line.rstrip() for line in data.splitlines())
    message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
    if any(isinstance(defect, _CUT_SHORT) for defect in message.defects):
        raise refusal("damaged")
    contents.subject = contents.subject or _subject(message)
    for part in _shown_parts(message):
        content = cast(bytes, part.get_payload(decode=True))
        if part.get_content_type() == HTML or media_type(content) == HTML:
            _add_web_page(contents, content)
        elif part.get_content_type() == "text/plain" and not pdf.is_pdf(content):
            contents.texts.append(_without_quoted_headers(html_text.plain_rows(_decoded(content))))
        elif media_type(content) == MAIL:
            _add_mail(contents, content)
        elif part.get_content_disposition() != "attachment" and ("Content-ID" in part or "Content-Location" in part):
            contents.pictures_in_text.append(content)
        else:
            contents.attachments.append(content)


def _shown_parts(part: Message) -> Iterator[Message]:
    """Those of attached e-mails too. Of several forms of one text, the richest, which comes last."""
    if not part.is_multipart():
        yield part
        return
    inner = cast(list[Message], part.get_payload())
    if part.get_content_type() == "multipart/alternative":
        inner = [each for each in inner if each.is_multipart() or each.get_content_type() == HTML][-1:] or inner
    for each in inner:
        yield from _shown_parts(each)


def _subject(message: Message) -> str:
    """Its bytes are decoded together, because a long subject may be folded in the middle of a syllable."""
    try:
        pieces = [piece for piece, _charset in email.header.decode_header(message.get("Subject", ""))]
    except HeaderParseError:
        return ""
    text = _decoded(b"".join(piece.encode() if isinstance(piece, str) else piece for piece in pieces))
    return text_pages.tidy(text[:_LONGEST_SUBJECT])


def _decoded(data: bytes) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise refusal("damaged")
    return str(match)


def _without_quoted_headers(rows: list[TextRow]) -> list[TextRow]:
    """Under "Forwarded message" stand the date and sender of an e-mail, which are not those of the purchase."""
    kept = []
    is_in_headers = False
    for row in rows:
        text = " ".join(row)
        is_in_headers = bool(_FORWARDING_MARK.search(text) or (is_in_headers and _QUOTED_HEADER.match(text)))
        if not is_in_headers:
            kept.append(row)
    return kept
