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
from extraction.imaging.quoted_headers import without_quoted_headers
from extraction.imaging.text_pages import TextRow
from extraction.notices import SUBJECT_LABEL, tells_of_no_payment, tells_of_reversal
from extraction.ocr.types import OcrPage

MAIL = "message/rfc822"
HTML = "text/html"

_SNIFFED_BYTES = 32_768
_MOST_PARTS = 2_000
_MOST_LINES = 600_000  # 30 MB of attachments take 410,000
_LONGEST_SUBJECT = 200
_CUT_SHORT = (StartBoundaryNotFoundDefect, CloseBoundaryNotFoundDefect)
# Korean mail often names the wrong one of these, or EUC-KR for syllables that only its superset CP949 has.
_USUAL_ENCODINGS = ["utf_8", "cp949", "utf_16", "cp1252"]
_ENCODINGS_BY_NAME = {
    **{name: ["utf_8", "cp1252"] for name in ("iso-8859-1", "windows-1252")},
    **{name: [name] for name in ("iso-2022-kr", "iso-2022-jp", "shift_jis", "euc-jp", "gbk", "gb2312", "big5")},
}

_LOGO_SIDE = 200
_LOGO_PIXELS = 100_000
_BANNER_PIXELS = 1_000_000

_HEADER_LINE = re.compile(rb"(From |[!-9;-~]+:)")
_MAIL_HEADERS = re.compile(rb"(^|[\r\n])(from|to|date|subject|received|mime-version|content-type):", re.I)
_HTML_TAG = re.compile(rb"<(!doctype html|html|head|meta|body|table|div|p|h1|pre)[\s>]", re.I)
_DATE_IN_SUBJECT = re.compile(r"[0-9]{1,4}(?:[-./:] ?[0-9]{1,4})+|[0-9]+[년월일]|[0-9]{4,}")


class FilePage(NamedTuple):
    file: bytes  # a PDF or a picture
    number: int


Page = OcrPage | FilePage


@dataclass
class _Contents:
    subjects: list[str] = field(default_factory=list)
    texts: list[list[TextRow]] = field(default_factory=list)
    attachments: list[bytes] = field(default_factory=list)
    pictures_in_text: list[bytes] = field(default_factory=list)

    def add_text(self, rows: list[TextRow]) -> None:
        own_rows, quoted_subjects = without_quoted_headers(rows)
        self.texts.append(own_rows)
        self.subjects += quoted_subjects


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
    subjects = _subject_rows(contents.subjects)
    if receipts:
        receipts[0] += subjects
    elif not pages:
        receipts = [[row for rows in contents.texts for row in rows]]
    elif any(tells_of_reversal(text) or tells_of_no_payment(text) for (text,) in subjects):
        receipts = [subjects]
    for rows in receipts:
        pages += text_pages.lay_out(rows)
        if len(pages) > MAX_PAGES:
            break
    if len(pages) > MAX_PAGES:
        raise refusal("too_many_pages")
    return tuple(pages)


def _subject_rows(subjects: list[str]) -> list[TextRow]:
    """A subject may be all that says "cancelled". A date in it may be that of the mail, and is left out."""
    texts = (text_pages.tidy(_DATE_IN_SUBJECT.sub("", subject[:_LONGEST_SUBJECT])) for subject in subjects)
    return [[f"{SUBJECT_LABEL} {text}"] for text in dict.fromkeys(texts) if text]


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


def _add_web_page(contents: _Contents, data: bytes, charset: str = "") -> None:
    page = html_text.parse(_decoded(data, charset))
    contents.pictures_in_text += html_text.embedded_pictures(page)
    contents.add_text(html_text.rows_of(page))


def _add_mail(contents: _Contents, data: bytes) -> None:
    boundaries = data.count(b"\n--") + data.count(b"\r--")
    lines = max(data.count(b"\n"), data.count(b"\r"))
    if boundaries > _MOST_PARTS or lines > _MOST_LINES:
        raise refusal("too_complex")
    if b"\0" not in data:  # no raw attachment to spoil; a space after "base64" would keep it from being decoded
        data = b"\n".join(line.rstrip() for line in data.splitlines())
    message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
    if any(isinstance(defect, _CUT_SHORT) for defect in message.defects):
        raise refusal("damaged")
    contents.subjects += [_subject(part) for part in message.walk() if "Subject" in part]
    for part in _shown_parts(message):
        content = cast(bytes, part.get_payload(decode=True))
        if part.get_content_type() == HTML or media_type(content) == HTML:
            _add_web_page(contents, content, part.get_content_charset(""))
        elif part.get_content_type() == "text/plain" and not pdf.is_pdf(content):
            contents.add_text(html_text.plain_rows(_decoded(content, part.get_content_charset(""))))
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
    return _decoded(b"".join(piece.encode() if isinstance(piece, str) else piece for piece in pieces))


def _decoded(data: bytes, charset: str = "") -> str:
    """In the first encoding that fits all the bytes.

    The library is shown a sample of one byte, so it does not judge how the text looks. With more, it takes a table
    of ₩ or £ signs for noise, and prefers a wrong encoding.
    """
    encodings = _ENCODINGS_BY_NAME.get(charset, _USUAL_ENCODINGS)
    match = charset_normalizer.from_bytes(data, steps=1, chunk_size=1, cp_isolation=encodings).best()
    if match is None:
        raise refusal("damaged")
    return str(match)
