"""Several files in, one checked document out."""

import time
from collections.abc import Sequence
from datetime import date

from extraction import imaging
from extraction.errors import BadFileError
from extraction.findings import decide
from extraction.long_receipt.reader import LongReceiptReader
from extraction.ocr.engines import DEFAULT_ENGINE
from extraction.ocr.types import OcrPage
from extraction.pipeline import Extraction, extract, today_in_korea
from extraction.schema import DEFAULT_VERSION, Version, as_version
from extraction.validation import validate

MAX_PHOTOS = 10


def extract_joined(
    files: Sequence[bytes],
    *,
    engine: str = DEFAULT_ENGINE,
    version: Version = DEFAULT_VERSION,
    today: date | None = None,
) -> Extraction:
    """Raises BadFileError or EngineUnavailableError. The result has every file's pages, in the order given."""
    check_count(sum(imaging.inspect_file(data).pages for data in files))
    pages = [page for data in files for page in extract(data, engine=engine, today=today).pages]
    return join_pages(pages, engine=engine, version=version, today=today)


def check_count(photos: int) -> None:
    if photos > MAX_PHOTOS:
        raise BadFileError("too_many_photos", f"One receipt can be joined from up to {MAX_PHOTOS} photos.")


def join_pages(
    pages: Sequence[OcrPage], *, engine: str, version: Version = DEFAULT_VERSION, today: date | None = None
) -> Extraction:
    """The same, for photos that ``engine`` has already recognised."""
    today = today or today_in_korea()
    reader = LongReceiptReader()
    started = time.perf_counter()
    reading = reader.read(pages, today)
    findings = validate(reading, today=today, version=version)
    findings.sort(key=lambda each: each.code != "join_unproved")  # it is the likely cause of any other
    return Extraction(
        document=as_version(reading.receipt, version),
        decision=decide(findings),
        findings=findings,
        reading=reading,
        pages=list(pages),
        engine=engine,
        reader=reader.name,
        seconds={"read": round(time.perf_counter() - started, 3)},
    )
