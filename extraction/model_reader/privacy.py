"""What may leave the machine."""

import io
import re
from collections.abc import Sequence

from extraction import imaging
from extraction.ocr.types import OcrPage
from extraction.reading import Reading

_JOIN = r"[-–._ ]{0,3}"
_PERSONAL = (
    ("[resident]", rf"[0-9]{{2}}[01][0-9][0-3][0-9]{_JOIN}[1-8](?:[0-9*]{{6}})"),
    # Card numbers, whole or starred, before the phone numbers that a part of one may look like.
    ("[card]", rf"[0-9]{{4}}{_JOIN}[0-9*]{{2,8}}[-_ 0-9*]*\*{{2}}(?:[-_0-9*]| (?=[0-9*]{{3,4}}(?![0-9,])))*"),
    ("[card]", rf"[0-9*]{{4}}(?:{_JOIN}[0-9*]{{4}}){{3}}[0-9]{{0,3}}|[0-9]{{4}}{_JOIN}[0-9]{{6}}{_JOIN}[0-9]{{4,5}}"),
    (
        "[phone]",
        rf"(?:\+82{_JOIN}0?|\(?0)(?:2|[13-8][0-9]{{1,2}})\)?{_JOIN}[0-9*]{{3,4}}{_JOIN}[0-9*]{{4}}"
        r"|1[568][0-9]{2}-[0-9]{4}",
    ),
    ("[number]", r"[0-9]{13,}"),
)
_MASKS = [(mask, re.compile(rf"(?<![0-9])(?<![0-9][-,])(?:{pattern})(?![0-9]|,[0-9])")) for mask, pattern in _PERSONAL]
_LABELLED = re.compile(
    r"((?:카\s*드\s*번\s*호|전\s*화(?:\s*번\s*호)?|연락처|휴대폰|"
    r"주민(?:등록)?번호|TEL)[\s:.)\]]*)[0-9*(][-0-9*() ._]{5,}",
    re.I,
)
_EMAIL = re.compile(r"[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\.[a-z]{2,}")
_HEALTH = re.compile("약국|약제비|처방|조제|진료|본인부담|환자|의원|병원|치과")

_MAX_WIDTH, _SLICE_HEIGHT, _OVERLAP, _MAX_IMAGES = 1000, 1500, 60, 8


def mask(row: str) -> str:
    """Amounts, dates and business numbers stay, since the model must read them."""
    for replacement, pattern in _MASKS:
        row = pattern.sub(replacement, row)
    # A misread number no longer has its shape, but its label still gives it away.
    return _EMAIL.sub("[email]", _LABELLED.sub(r"\1[number] ", row)).rstrip()


def is_health_data(reading: Reading) -> bool:
    """A pharmacy's or clinic's receipt needs a consent of its own, so it is never sent."""
    return mentions_health(reading.rows)


def mentions_health(rows: Sequence[str]) -> bool:
    return any(_HEALTH.search("".join(row.split())) for row in rows)


def outgoing_images(data: bytes, pages: Sequence[OcrPage]) -> tuple[bytes, ...]:
    """Fresh JPEGs with no metadata. A long receipt is sliced, or the vendor would shrink it beyond reading."""
    slices: list[bytes] = []
    for index, page in enumerate(pages[:_MAX_IMAGES]):
        image = imaging.render_page(data, index, page.rotation)
        image.thumbnail((_MAX_WIDTH if image.height > image.width else _SLICE_HEIGHT, image.height))
        for top in range(0, max(image.height - _OVERLAP, 1), _SLICE_HEIGHT - _OVERLAP):
            output = io.BytesIO()
            image.crop((0, top, image.width, min(top + _SLICE_HEIGHT, image.height))).save(output, "JPEG", quality=80)
            slices.append(output.getvalue())
    return tuple(slices[:_MAX_IMAGES])
