"""What a file may be, and the errors for one that is not."""

from extraction.errors import BadFileError

MAX_FILE_BYTES = 30 * 1024 * 1024
MAX_PIXELS = 120_000_000
MAX_PAGES = 20

MESSAGES = {
    "empty": "The file is empty.",
    "too_large": "The file is over the limit of 30 MB.",
    "too_many_pixels": "The image is over the limit of 120 megapixels.",
    "too_many_pages": "The file is over the limit of 20 pages.",
    "too_complex": "The e-mail or web page is too complex to read. Print the receipt to a PDF, and use that.",
    "unsupported": "This is not a JPEG, PNG, WebP, HEIC, TIFF, PDF, e-mail or HTML file.",
    "damaged": "The file is damaged or incomplete. Save or send it again.",
    "locked": "The PDF is locked with a password. Save a copy without one.",
}


def refusal(code: str) -> BadFileError:
    return BadFileError(code, MESSAGES[code])
