"""The OCR engines by name. Each is imported on first use, so that a web process never loads a model."""

from functools import cache

from extraction.errors import EngineUnavailableError
from extraction.ocr.types import OcrEngine

ENGINES = ("ppocr", "tesseract")
DEFAULT_ENGINE = "ppocr"


@cache
def get_engine(name: str) -> OcrEngine:
    """Raises EngineUnavailableError, which says what to install."""
    if name == "ppocr":
        from extraction.ocr.ppocr import PpocrEngine

        return PpocrEngine()
    if name == "tesseract":
        from extraction.ocr.tesseract import TesseractEngine

        return TesseractEngine()
    raise EngineUnavailableError(f"There is no OCR engine called {name!r}. Choose from: {', '.join(ENGINES)}.")
