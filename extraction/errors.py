"""The errors that the library raises on purpose."""


class ExtractionError(Exception):
    """Base class; the message is fit to show to the person who ran the job."""


class BadFileError(ExtractionError):
    """The file cannot be read, and trying again will not help."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class EngineUnavailableError(ExtractionError):
    """An OCR engine or a reader lacks something that it needs on this machine."""
