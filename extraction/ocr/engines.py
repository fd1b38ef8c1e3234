"""The OCR engines by name. Each is imported on first use, so that a web process never loads a model."""

import sys
from functools import cache

from extraction.errors import EngineUnavailableError
from extraction.ocr.types import OcrEngine

ENGINES = ("ppocr", "tesseract")
DEFAULT_ENGINE = "ppocr"


@cache
def get_engine(name: str) -> OcrEngine:
    """Raises EngineUnavailableError, which says what to install."""
    if name == "ppocr":
        try:
            from extraction.ocr.ppocr import PpocrEngine
        except ImportError as error:
            raise EngineUnavailableError(f"The OCR cannot be loaded ({error}). {advice_on_loading()}") from error

        return PpocrEngine()
    if name == "tesseract":
        from extraction.ocr.tesseract import TesseractEngine

        return TesseractEngine()
    raise EngineUnavailableError(f"There is no OCR engine called {name!r}. Choose from: {', '.join(ENGINES)}.")


def advice_on_loading() -> str:
    """onnxruntime's Windows wheel needs MSVCP140.dll, and does not bring it."""
    windows = "Install Microsoft's Visual C++ Redistributable for x64, or install Jangbu again."
    return windows if sys.platform == "win32" else "Install Jangbu's packages again."
