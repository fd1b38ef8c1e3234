"""A file in, a checked document out."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta, timezone

from pydantic import BaseModel

from extraction import imaging
from extraction.findings import Decision, Finding, decide
from extraction.model_reader.record import Consultation
from extraction.ocr.engines import DEFAULT_ENGINE, get_engine
from extraction.ocr.types import OcrPage
from extraction.ocr.whole_page import read_whole
from extraction.reader import BuiltinReader
from extraction.reading import Reader, Reading
from extraction.schema import DEFAULT_VERSION, Document, Version, as_version
from extraction.validation import validate

KOREA = timezone(timedelta(hours=9))  # no daylight saving since 1988


class Extraction(BaseModel):
    """One reading of one file, whole; it survives a trip through JSON."""

    document: Document
    decision: Decision
    findings: list[Finding]
    reading: Reading
    pages: list[OcrPage]
    engine: str
    reader: str
    seconds: dict[str, float]
    consultation: Consultation | None = None  # set by model_reader.consulting.consult


def today_in_korea() -> date:
    return datetime.now(KOREA).date()


def extract(
    data: bytes,
    *,
    engine: str = DEFAULT_ENGINE,
    reader: Reader | None = None,
    version: Version = DEFAULT_VERSION,
    today: date | None = None,
    on_step: Callable[[str], None] = lambda step: None,
) -> Extraction:
    """Raises BadFileError or EngineUnavailableError. ``on_step`` hears each step's name as it starts."""
    reader, today = reader or BuiltinReader(), today or today_in_korea()
    seconds: dict[str, float] = {}

    @contextmanager
    def step(name: str) -> Iterator[None]:
        on_step(name)
        started = time.perf_counter()
        yield
        seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - started, 3)

    pages = []
    for index in range(imaging.inspect_file(data).pages):
        with step("decode"):
            source = imaging.text_layer(data, index) or imaging.render_page(data, index)
        with step("recognise"):
            pages.append(source if isinstance(source, OcrPage) else read_whole(get_engine(engine), source))
    with step("read"):
        reading = reader.read(pages, today)
    with step("validate"):
        findings = validate(reading, today=today, version=version)
    return Extraction(
        document=as_version(reading.receipt, version),
        decision=decide(findings),
        findings=findings,
        reading=reading,
        pages=pages,
        engine=engine,
        reader=reader.name,
        seconds=seconds,
    )
