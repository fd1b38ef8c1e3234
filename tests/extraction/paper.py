"""Receipts written as text, handed to the reader as if OCR had found them.

Two or more spaces part a row's boxes, which stand where they are typed (a syllable takes two columns).
``{8|3}`` is a character read as 8 with 3 as a close runner-up.
"""

import math
import re
from dataclasses import dataclass
from datetime import date
from textwrap import dedent

from extraction.findings import decide
from extraction.ocr.types import OcrPage, TextLine, evenly_spaced
from extraction.pipeline import Extraction
from extraction.reader import BuiltinReader
from extraction.reading import Reading
from extraction.schema import as_version
from extraction.validation import validate

TODAY = date(2026, 12, 25)
CELL, PITCH, HEIGHT, MARGIN = 12, 32, 30, 100
DOUBT = re.compile(r"\{(.)\|(.)\}")


def width(text):
    return sum(2 if char >= "가" else 1 for char in DOUBT.sub(r"\1", text)) * CELL


def page(text, *, tilt=0.0, curl=0.0, bottom=MARGIN, top=MARGIN, **fields):
    """``tilt`` is in degrees; ``curl`` lifts the right-hand edge of the lower rows by that many rows."""
    rows = dedent(text).strip("\n").splitlines()
    angle = math.radians(tilt)

    def place(x, y):
        y -= curl * PITCH * (y / (len(rows) * PITCH)) * (x / 500) ** 2
        return (
            MARGIN + x * math.cos(angle) - y * math.sin(angle),
            top + x * math.sin(angle) + y * math.cos(angle),
        )

    lines = []
    for number, row in enumerate(rows):
        for cell in re.finditer(r"\S+(?: \S+)*", row):
            left, right, y = width(row[: cell.start()]), width(row[: cell.end()]), number * PITCH
            chars = evenly_spaced(DOUBT.sub(r"\1", cell[0]), 0.99)
            for count, doubt in enumerate(DOUBT.finditer(cell[0])):
                at = doubt.start() - 4 * count
                chars[at] = chars[at]._replace(confidence=0.6, runners_up=((doubt[2], 0.35),))
            corners = (place(left, y), place(right, y), place(right, y + HEIGHT), place(left, y + HEIGHT))
            lines.append(TextLine(chars=tuple(chars), corners=corners))
    size = (max(map(width, rows)) + 2 * MARGIN, top + len(rows) * PITCH + bottom)
    return OcrPage(width=size[0], height=size[1], lines=tuple(lines), **fields)


@dataclass
class Result:
    reading: Reading
    findings: list

    def __getattr__(self, name):
        return getattr(self.reading.receipt, name)

    @property
    def decision(self):
        return decide(self.findings)

    @property
    def codes(self):
        return [finding.code for finding in self.findings]

    @property
    def lines(self):
        return [(item.name, item.amount_krw) for item in self.items]

    @property
    def adjusted(self):
        return [(line.kind, line.amount_krw) for line in self.adjustments]

    @property
    def paid(self):
        return [(tender.method, tender.amount_krw) for tender in self.tenders]


def read(*texts, version="3", **layout):
    reading = BuiltinReader().read([page(text, **layout) for text in texts], TODAY)
    return Result(reading, validate(reading, today=TODAY, version=version))


HEAD = """
[영 수 증]
상호: 달토끼 분식
사업자번호: 123-45-67891
2026-11-03 12:30:05
"""


def read_body(text, **options):
    """A receipt with an ordinary heading above this text."""
    return read(HEAD + dedent(text).strip("\n"), **options)


def extraction_of(text, version="3"):
    result = read(text, version=version)
    return Extraction(
        document=as_version(result.reading.receipt, version),
        decision=result.decision,
        findings=result.findings,
        reading=result.reading,
        pages=[page(text)],
        engine="text",
        reader="builtin",
        seconds={},
    )
